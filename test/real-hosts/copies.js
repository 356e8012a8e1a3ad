// The pinned copies of the agent hosts, and the settings that point each at a scripted model on loopback.
import { homedir } from "node:os";
import { join } from "node:path";

/** Outside the temporary folder, all of which Codex's sandbox may write. */
export const COPIES = process.env.LOOPFILE_TEST_HOSTS ?? join(homedir(), ".cache/loopfile-hosts");
export const VERSIONS = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
  "opencode-ai": "1.19.5",
  "@github/copilot": "1.0.102",
};
const inCopies = (path) => join(COPIES, "node_modules", path);
export const PROGRAMS = {
  claude: inCopies(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
  codex: inCopies(".bin/codex"),
  gemini: inCopies(".bin/gemini"),
  opencode: inCopies(`opencode-linux-${process.arch}/bin/opencode`),
  copilot: inCopies(`@github/copilot-linux-${process.arch}/copilot`),
};

/** A second address of the loopback device. To a sandbox with a loopback of its own, it is the network. */
export const NETWORK_ADDRESS = "192.0.2.1";

const KEY = "made-up-key-for-a-test";
const on = (...names) => Object.fromEntries(names.map((name) => [name, "1"]));
const off = (...names) => names.map((name) => `${name} = false\n`).join("");

/** By host: its variables, and its files in a fresh home. */
export const SETUPS = {
  claude: (url, { base }) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_TMPDIR: `${base}/tmp`,
      // By default it tries a failed request again for three minutes.
      CLAUDE_CODE_MAX_RETRIES: "0",
      ...on(
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
      ),
      ...on("DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING"),
    },
  }),
  codex: (url, { dir }) => ({
    env: { SCRIPTED_KEY: KEY },
    files: {
      ".codex/config.toml": `model_provider = "scripted"\nweb_search = "disabled"\n${off("check_for_update_on_startup")}
[model_providers.scripted]\nname = "Scripted"\nbase_url = "${url}/v1"\nenv_key = "SCRIPTED_KEY"\nwire_api = "responses"\nrequest_max_retries = 0\nstream_max_retries = 0
[analytics]\n${off("enabled")}[feedback]\n${off("enabled")}
[features]\n${off("plugins", "apps", "remote_plugin", "daemon_updates", "daemon_auto_start", "in_app_updates")}
[projects."${dir}"]\ntrust_level = "trusted"\n`,
    },
  }),
  gemini: (url) => ({
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url },
    files: {
      // Anyone who has used it has this folder.
      ".gemini/tmp/earlier/logs.json": "[]",
      ".gemini/settings.json": JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      }),
    },
  }),
  opencode: (url) => ({
    env: {
      ANTHROPIC_API_KEY: KEY,
      // It asks npm for a package when a project has a plugin.
      npm_config_offline: "true",
      ...on(
        ...["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map(
          (name) => `OPENCODE_DISABLE_${name}`,
        ),
      ),
    },
    files: {
      ".config/opencode/opencode.json": JSON.stringify({
        autoupdate: false,
        share: "disabled",
        model: "anthropic/claude-sonnet-4-5",
        enabled_providers: ["anthropic"],
        provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
      }),
    },
  }),
  copilot: (url) => ({
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "claude-sonnet-4-5",
    },
  }),
};
