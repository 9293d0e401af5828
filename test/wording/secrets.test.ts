import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withoutSecrets } from "../../src/domain/wording/secrets.ts";

// Made up, and put together here so that no scanner takes this file for a leak.
const RANDOM = ["q7Zp", "3Lx9", "Tb2V", "m8Kd", "R4wN", "c6Yh", "J1sF", "g5Ue", "A0oX"].join("");
const HEX = "9f2c4e71".repeat(2) + "b03d58a6".repeat(2);
const CARD = ["4111", "1111", "1111", "1111"];
const JWT = [btoa('{"alg":"HS256"}'), btoa('{"sub":"1234"} '), RANDOM].join(".");
const keyLine = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

describe("masks", () => {
  it.each([
    ...[
      "sk-",
      "sk-ant-api03-",
      "ghp_",
      "github_pat_",
      "glpat-",
      "xoxb-",
      "AIza",
      "hf_",
      "npm_",
    ].map((prefix) => ["Try § now.", prefix + RANDOM]),
    ["id §, region eu", `AKIA${RANDOM.slice(0, 16).toUpperCase()}`],
    ["cookie: §;", JWT],
    ["Here:\n§\nThanks", `${keyLine("BEGIN")}\n${RANDOM}\n${RANDOM}==\n${keyLine("END")}`],
    ["§\nand the rest was cut off", `${keyLine("BEGIN")}\n${RANDOM}\n${RANDOM}`],
    ['curl -H "Authorization: Bearer §" example.com', "abc.def"],
    ["Authorization: Basic §", btoa("ana:open sesame")],
    ["Send bearer §.", RANDOM],
    ["postgres://ana:§@db.example.com/app", "p@ss:w0rd"],
    ["redis://:§@localhost", "letmein"],
    ["https://example.com/feed?token=§&page=2", RANDOM],
    ["https://example.com/map?key=§&z=3", RANDOM],
    ["export API_TOKEN=§\nI deploy on Fridays.", "abcdefgh"],
    ["DB_PASS=§ npm start", "letmein"],
    ["STRIPE_KEY=§", HEX],
    ["Server=db;Password=§;Port=5", "letmein"],
    ['{"user":"ana","password":"§","n":1}', 'two \\" words'],
    ['{"auth":{"clientSecret": "§"}}', "letmein"],
    ['"{\\"password\\":\\"§\\"}"', "letmein"],
    ["db:\n  password: §\n  port: 5432", "letmein"],
    ["const apiKey = '§';", "abcdefgh"],
    ["deploy --api-key § --force", "abcdefgh"],
    ["deploy --password=§", "letmein"],
    ["curl -u ana:§ example.com", "letmein"],
    ["mysql -u root -p§ shop", "letmein"],
    ["My password is §.", "hunter2"],
    ["my password is § and I like tea", "swordfish"],
    ["The password for the guest wifi is § by the way", "Tr0ub4dor&3"],
    ['The password is "§".', "too weak"],
    ["I changed my password to §", "marmalade"],
    ["Log in with password § please", "hunter2"],
    ["My passphrase is §.", "purple monkey dishwasher battery"],
    ["Mein Passwort ist §", "Sonne123"],
    ["我的密码是§，请记住", "abc12345"],
    ["My PIN is §.", "4821"],
    ["The door code for the office is §", "90210"],
    ["Card § expires soon", CARD.join(" ")],
    ["Card §.", CARD.join("")],
    ["Here's the key I got from them: §", RANDOM],
    ["§ is the staging token", HEX],
    ["My API key is §", HEX + HEX],
  ])("%j", (template, secret) => {
    const result = withoutSecrets(template.replace("§", () => secret));
    expect(result).toBe(template.replace("§", "[secret]"));
    expect(withoutSecrets(result)).toBe(result);
  });
});

it.each([
  "I use a password manager",
  "my password is too weak",
  "My password is expired.",
  "The password is at least 12 characters",
  "I need a password to login.",
  "What should my password be?",
  "My secret is patience. The key is practice.",
  "The token limit is 4096, max_tokens=4096",
  "I have a basic understanding of bearer instruments",
  "Connect pin 13 to the LED",
  "My zip code is 90210",
  `The key fix is in commit ${HEX}9f2c4e71`,
  "The primary key looks like 123e4567-e89b-42d3-a456-426614174000",
  `The key video is https://example.com/watch/${RANDOM}?t=20`,
  "http://localhost:3000/@ana and ssh://git@example.com:22/repo",
  "password: string; token = await getToken(); apiKey: process.env.API_KEY,",
  "API_KEY=$API_KEY TOKEN=${TOKEN} password=<your password>",
  "PWD=/home/ana/project2/source primary_key=customer_id",
  "if (password === confirmation) return",
  "git switch sk-learn-pipeline-refactoring",
  "Order 4111 1111 1111 1112, call +47 5555 1234",
  "The key class is AbstractSingletonProxyFactoryBean2",
])("leaves alone: %s", (text) => {
  expect(withoutSecrets(text)).toBe(text);
});

it("changes nothing the second time", () => {
  const piece = fc.constantFrom(
    ..."password|token|secret|key|PIN| is |=|: | | |\n|\"|'|.|&|--|Bearer |://a:|@b|hunter2|4821|tea".split(
      "|",
    ),
    RANDOM,
    JWT,
    "[secret]",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14, size: "max" }), (pieces) => {
      const once = withoutSecrets(pieces.join(""));
      expect(withoutSecrets(once)).toBe(once);
    }),
    { numRuns: 3000 },
  );
});

// At this size, work that grew with the square of the text would run far past the test's time limit.
it.each([
  "a",
  "1",
  "a-",
  "eyJ",
  "://a:",
  "token=",
  'token="',
  "token=.",
  "password is ",
  "密码是",
  "password:",
  "curl ",
  "--",
  "bearer .",
  keyLine("BEGIN"),
])("finds a secret after a megabyte of %j", (piece) => {
  const text = `${piece.repeat(2 ** 20 / piece.length)}\n\nAnd then: my PIN is 4821.`;
  expect(withoutSecrets(text).slice(-19)).toBe("my PIN is [secret].");
});
