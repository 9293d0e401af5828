export const USERS = Array.from({ length: 10 }, (_, n) => ({
  token: `benchmark-token-${n}`,
  scope: { user: `u${n}` },
}));
