import { expect, onTestFinished, test, vi } from "vitest";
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
])("ordinary words stay: %s", (text) => expect(maskSecrets(text)).toBe(text));

test.each([
  ["password=swordfish", "password=[masked]"],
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
