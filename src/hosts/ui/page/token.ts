const KEY = "annals-token";

const tokenInAddress = (): string | null =>
  new URLSearchParams(location.hash.slice(1)).get("token");

/** Moves the token out of the address bar, and keeps it for this tab's reloads. */
export function takeToken(): string | null {
  const given = tokenInAddress();
  if (given) history.replaceState(null, "", location.pathname);
  try {
    if (given) sessionStorage.setItem(KEY, given);
    return sessionStorage.getItem(KEY);
  } catch {
    // The browser's settings forbid storage.
    return given;
  }
}

/** A new run's address on the same port differs only in its fragment, which loads nothing. */
export function reloadOnNewToken(): void {
  addEventListener("hashchange", () => tokenInAddress() && location.reload());
}
