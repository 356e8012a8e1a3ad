import type { Aliases } from "../definition.ts";

const USUAL_ALIASES: Aliases = {
  anvil: ["frontend", "ui", "fe"],
  furnace: ["backend", "api", "be"],
  crucible: ["test", "testing", "qa"],
  sentinel: ["review", "reviewer", "cr"],
  scribe: ["docs", "documentation"],
  herald: ["release", "deploy"],
  ember: ["devops", "ops", "infra"],
  aegis: ["security", "sec", "appsec"],
  slag: ["redteam", "pentest"],
  flux: ["infra-sec", "chaos"],
  loki: ["trickster", "lateral"],
  "crucible-x": ["adversarial", "break-it", "cx"],
};

/** Gives the one name by which a worker and all its aliases are compared. */
export function canonicalNames(aliases: Aliases = USUAL_ALIASES): (name: string) => string {
  const plain = (name: string) => name.trim().toLowerCase();
  const names = new Map(
    Object.entries(aliases).flatMap(([name, others]) =>
      others.map((other) => [plain(other), plain(name)]),
    ),
  );
  return (name) => names.get(plain(name)) ?? plain(name);
}
