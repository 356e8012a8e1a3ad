const MASK = "[masked]";
/** A name that ends like this holds a secret itself. */
const SECRET_NAME =
  /(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|private|access|secret)[_-]?key|_pass|authorization)$/i;
/** A name such as `max_tokens` or `sort_key` may only be about one, so its value decides. */
const SUSPECT_NAME = /secret|token(?!i[sz])|passw(?:or)?d|passphrase|credential|(?:api|private|access)[_-]?key|_key$/i;
const SURE_SHAPES = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<=\bAuthorization: (?:Bearer|Basic) )\S+/gi,
  /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
];
/** File names and settings start like some of these, as `sk-learn-notes` and `npm_config_registry` do. */
const SUSPECT_SHAPES = [
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|sk-|[rs]k_(?:live|test)_|AIza|hf_)[\w-]{16,}/g,
  /(?<=\bBearer )(?=[a-z]{0,99}[\d_.=-]\w)[\w.~+/=-]{8,}/gi,
];
const ASSIGNMENT = /\b([\w.-]{1,60})(["']?(?:=|[ \t]*[:=][ \t]*["']|: (?=\S{8})(?=\S{0,99}\d)))([^\s"',;&]{4,})/g;

/** Whether a text is only words and short numbers, as a path or a setting is and a generated key is not. */
function isOrdinary(text: string): boolean {
  return text
    .split(/[-_./:~)]+/)
    .every((part) => /^(?:(?:[A-Z]?[a-z]{0,15}|[A-Z]{1,15})\d{0,2}|\d{1,9}k?)$/.test(part));
}

function isSecret(name: string, value: string): boolean {
  if (/^(?:true|false|null|none|undefined|\$\{?[A-Z_]+\}?|<[\w-]+>)[.)]?$/.test(value)) return false;
  return SECRET_NAME.test(name) || /_KEY$/.test(name) || (SUSPECT_NAME.test(name) && !isOrdinary(value));
}

/** Hides the values of secret environment variables, and text in the shape of a credential. It cannot know them all. */
export function maskSecrets(text: string): string {
  const values = Object.entries(process.env).flatMap(([name, value = ""]) =>
    value.length >= 6 && isSecret(name, value) ? [value, ...value.split("\n").filter((line) => line.length >= 16)] : [],
  );
  let masked = text;
  for (const value of [...values.sort((a, b) => b.length - a.length), ...SURE_SHAPES])
    masked = masked.replaceAll(value, MASK);
  for (const shape of SUSPECT_SHAPES) masked = masked.replace(shape, (found) => (isOrdinary(found) ? found : MASK));
  return masked.replace(ASSIGNMENT, (whole, name, sign, value) => (isSecret(name, value) ? name + sign + MASK : whole));
}
