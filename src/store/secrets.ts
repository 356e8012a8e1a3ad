const SECRET_NAME =
  /secret|token(?!i[sz])|passw(?:or)?d|passphrase|credential|(?:api|private|access)[_-]?key|_key$|_pass$|authorization/i;
const MASK = "[masked]";
const SHAPES = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[abprs]-|sk-|[rs]k_(?:live|test)_|AIza|hf_)[\w-]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<=\bAuthorization: (?:Bearer|Basic) )\S+|(?<=\bBearer )(?=[a-z]{0,99}[\d_.=-][\w])[\w.~+/=-]{8,}/gi,
  /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
];
const ASSIGNMENT = /\b([\w.-]{1,60})(["']?(?:=|[ \t]*[:=][ \t]*["']|: (?=\S{8})(?=\S{0,99}\d)))([^\s"',;&]{4,})/g;

/** Hides the values of secret environment variables, and text in the shape of a credential. It cannot know them all. */
export function maskSecrets(text: string): string {
  const values = Object.entries(process.env).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && value.length >= 6
      ? [value, ...value.split("\n").filter((line) => line.length >= 16)]
      : [],
  );
  let masked = values
    .sort((a, b) => b.length - a.length)
    .reduce((result, value) => result.replaceAll(value, MASK), text);
  for (const shape of SHAPES) masked = masked.replace(shape, MASK);
  return masked.replace(ASSIGNMENT, (whole, name: string, sign: string) =>
    SECRET_NAME.test(name) ? name + sign + MASK : whole,
  );
}
