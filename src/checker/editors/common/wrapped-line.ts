/** No editor wraps a line that is shorter. */
const SHORTEST_WRAPPED = 60;
const ENDS_SENTENCE = /[.!?:][*_`)"]*$/;
const LEADS_ON = /(?:,|\s(?:an|and|but|of|or|that|the|which|with))$/;

/** Whether the next line seems to hold the rest of a line's sentence. */
export function goesOnIn(line: string, nextLine: string): boolean {
  if (nextLine.trim() === "") return false;
  const end = line.trimEnd();
  if (LEADS_ON.test(end)) return true;
  const startsSmall = /^[\s>]*[`("]*\p{Ll}/u.test(nextLine);
  return startsSmall && end.length >= SHORTEST_WRAPPED && !ENDS_SENTENCE.test(end);
}
