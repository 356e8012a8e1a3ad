import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { MaskedOutput } from "../../src/system/output-lines.ts";
import { maskSecrets } from "../../src/system/secrets.ts";

test.each([
  "Set max_tokens=4096 first",
  '{"max_tokens": "200000", "token_limit": 128000}',
  "see sk-learn-migration-notes.md and hf_hub_download_timeout",
  "npm_config_registry_mirror is unset",
  "password_min_length=1200, sort_key=created_at, primary_key=user_id",
  "TOKEN_FILE=/run/secrets/api and secretary=Maria",
  "use_token=true, password=$DB_PASSWORD, token=<your-token>",
  "sort_key=createdAt, SORT_KEY=name, token_limit=1.5M, sk-i18n-migration-notes.md",
  "Use Bearer token-based auth",
  "token = next_token",
  "const token = tokens[i + 1];",
])("ordinary words stay: %s", (text) => expect(maskSecrets(text)).toBe(text));

test.each([
  ["password=swordfish", "password=[masked]"],
  [
    "url=https://example.invalid/?token=inner1234&page=2",
    "url=https://example.invalid/?token=[masked]&page=2",
  ],
  ["next=%2Fin%3Ftoken%3Dinner1234", "next=%2Fin%3Ftoken%3D[masked]"],
  ["aws_secret_access_key = wJalrXUtn/K7MDENG", "aws_secret_access_key = [masked]"],
  ["DB_PASSWORD=ab;hidden6666", "DB_PASSWORD=[masked]"],
  ['password="correct horse battery" user="ann"', 'password="[masked]" user="ann"'],
  ["ARGS=--password=inner1234", "ARGS=--password=[masked]"],
  ['content: "API_KEY=inner1234"', 'content: "API_KEY=[masked]"'],
  ["TOKEN_FILE=/run/api,a=b=secret=inner1234", "TOKEN_FILE=/run/api,a=b=secret=[masked]"],
  ['{"body":"{\\"token\\":\\"inner1234\\"}"}', '{"body":"{\\"token\\":\\"[masked]\\"}"}'],
  ["DB_PASSWORD_PROD=hunter2 password1=letmein99", "DB_PASSWORD_PROD=[masked] password1=[masked]"],
  [
    "client_secret_prod=opensesame signing_key=sesame",
    "client_secret_prod=[masked] signing_key=[masked]",
  ],
  ["AUTHORIZATION_CODE=4f9Xk2LmQ8zP7wR1", "AUTHORIZATION_CODE=[masked]"],
  ["tokens=4f9Xk2LmQ8zP7wR1", "tokens=[masked]"],
  ["glpat-abcdefghij-KLMNOPQRS, Bearer my-secret-token-123", "[masked], Bearer [masked]"],
  ["DB_PASS=swordfish", "DB_PASS=[masked]"],
  ["ENCRYPTION_KEY=correct-horse", "ENCRYPTION_KEY=[masked]"],
  ['"apiKey": "123456"', '"apiKey": "[masked]"'],
  ["secret_key_base=9f8a7b6c5d4e3f2a1b", "secret_key_base=[masked]"],
  ["sk-proj-Ab3dEf6hIj9kLm2nOp5qRs8t", "[masked]"],
  ["ghp_abcdefghijklmnopqrstuvwxyz", "[masked]"],
  ["xoxb-1234567890-1234567890-aBcDeFgH", "[masked]"],
  ["Bearer a1B2c3D4e5F6", "Bearer [masked]"],
  ["https://ann:swordfish@example.invalid", "https://ann:[masked]@example.invalid"],
])("a secret is masked: %s", (text, masked) => expect(maskSecrets(text)).toBe(masked));

test("of the environment, only the values of secrets are masked", () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("MAX_OUTPUT_TOKENS", "128000")
    .stubEnv("PASSWORD_STORE_DIR", "/home/ann")
    .stubEnv("API_TOKEN", "sesame");
  expect(maskSecrets("128000 in /home/ann with sesame")).toBe("128000 in /home/ann with [masked]");
});

function maskedInChunks(text, sizes) {
  let masked = "";
  const output = new MaskedOutput((lines) => (masked += lines));
  for (let at = 0, nth = 0; at < text.length; nth++) {
    const size = sizes[nth % sizes.length];
    output.add(text.slice(at, at + size));
    at += size;
  }
  output.end();
  return masked;
}

/** A text in the shape of a key, which is the same in every run. */
function pemOf(label, bytes, head = "") {
  const body = createHash("shake256", { outputLength: bytes }).update(label).digest("base64");
  return `-----BEGIN ${label}-----\n${head}${body.match(/.{1,64}/g).join("\n")}\n-----END ${label}-----\n`;
}
const KEYS = [
  pemOf("PRIVATE KEY", 115),
  pemOf("RSA PRIVATE KEY", 1190, "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n"),
];
const bodyOf = (key) => key.split("\n").filter((line) => /^[\w+/=]{12,}$/.test(line));

test.each([
  ["as it is", (key) => key],
  ["with CRLF", (key) => key.replaceAll("\n", "\r\n")],
  ["in a diff", (key) => key.replace(/^(?=.)/gm, "+")],
  ["in a log", (key) => key.replace(/^(?=.)/gm, "12:00:01 web | ")],
  ["in source code", (key) => key.replace(/^(.+)$/gm, '  "$1\\n" +')],
  ["in JSON", (key) => `${JSON.stringify({ key })}\n`],
  ["with other output between its lines", (key) => key.replace(/(?<=.{64}\n)(?=.{64})/g, "a b\n")],
])("a private key is masked %s", (_, printed) => {
  for (const key of KEYS) {
    const masked = maskedInChunks(`before\n${printed(key)}and after\n`, [7]);
    expect(masked).toMatch(/^before\n.*\[masked\].*and after\n$/s);
    for (const line of bodyOf(key)) expect(masked).not.toContain(line);
  }
});

test("the first line of a key, only quoted, hides nothing that follows", () => {
  const rest =
    "Makefile\nsrc\nError: cannot open /home/ann/Projects/shop/src/components/Button.tsx\nFAIL testShouldRejectAnOrderWhenTheBasketIsEmpty\n";
  expect(maskSecrets(`expected -----BEGIN PRIVATE KEY-----\n${rest}`)).toBe(
    `expected [masked]\n${rest}`,
  );
});

test("masking gives the same result however the output is cut into chunks", () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("DEPLOY_SECRET", "first-line-hidden9X\nsecond-line-hidden9X");
  const secrets = [
    "token=hidden9Xab ",
    "url=https://example.invalid/?a=1&token=hidden9Xab ",
    "Authorization: Bearer hidden9Xab ",
    '"password": "hidden9Xab"',
    "ghp_hidden9Xabcdefghijklmnop ",
    "api_key=\u001b[31mhidden9Xab\u001b[0m ",
    `${process.env.DEPLOY_SECRET} `,
    ...KEYS,
  ];
  const piece = fc.constantFrom(
    ...secrets,
    "plain words ",
    "max_tokens=4096 ",
    "é😀 ",
    "\n",
    "\r\n",
  );
  const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), sizes, (pieces, cuts) => {
      const text = `${pieces.join(" ")}\n`;
      const masked = maskedInChunks(text, cuts);
      expect(masked).toBe(maskedInChunks(text, [text.length]));
      for (const secret of ["hidden9X", ...KEYS.flatMap(bodyOf)])
        expect(masked).not.toContain(secret);
    }),
    { seed: 28, numRuns: 300 },
  );
});

test("a line too long to hold is cut beside its secrets", () => {
  for (const filler of [0, 3, 11, 17]) {
    const line = `${"x".repeat(filler)} ${"a few words, Bearer hidden9Xab12 and more ".repeat(4000)}\n`;
    for (const sizes of [[line.length], [65_536], [977]])
      expect(maskedInChunks(line, sizes) === line.replaceAll("hidden9Xab12", "[masked]")).toBe(
        true,
      );
  }
});
