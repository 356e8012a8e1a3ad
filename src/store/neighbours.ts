import { dirname, resolve } from "node:path";
import { addToList } from "../checker/base/lists.ts";
import { linkPlans } from "../checker/model/links.ts";
import type { Plan } from "../checker/model/plan.ts";
import { attempt, pathFrom, realPath, statOf } from "../system/files.ts";
import type { Call } from "./call.ts";
import type { LoadedPlan } from "./loaded-plan.ts";
import { ownFolderAround, type Target, targetsIfAny } from "./targets.ts";

/** Looks up the plans that some plans depend on: among those, and else beside them. */
export function linkLoaded(
  plans: readonly LoadedPlan[],
  call: Call,
  load: (target: Target) => LoadedPlan,
  known: readonly LoadedPlan[] = plans,
): void {
  let neighbours: Neighbours | undefined;
  linkPlans(
    plans.map(({ plan }) => plan),
    (from, name) => {
      neighbours ??= new Neighbours(known, call, load);
      return neighbours.find(from, name);
    },
  );
}

export class Neighbours {
  readonly #call: Call;
  readonly #load: (target: Target) => LoadedPlan;
  readonly #byFile = new Map<string, LoadedPlan>();
  readonly #byPlan = new Map<Plan, LoadedPlan>();
  readonly #byId = new Map<string, Plan[]>();
  readonly #searched = new Set<string>();

  constructor(known: readonly LoadedPlan[], call: Call, load: (target: Target) => LoadedPlan) {
    this.#call = { ...call, format: undefined, tag: undefined };
    this.#load = load;
    for (const loaded of known) this.#remember(loaded);
  }

  /** A path counts from the plan's folder, the project's root or the working folder. */
  find(from: Plan, name: string): readonly Plan[] {
    const { file, project } = this.#byPlan.get(from) as LoadedPlan;
    const folder = file === "-" ? this.#call.cwd : dirname(file);
    const files = [folder, project.root, this.#call.cwd].map((start) => resolve(start, name));
    const named = files.find((each) => attempt(() => statOf(each))?.isFile());
    if (named) return this.#plansAt(named);
    if (!this.#byId.has(name)) this.#plansAt(ownFolderAround(folder) ?? folder);
    const tree = this.#byId.has(name)
      ? undefined
      : files.find((each) => attempt(() => statOf(each)));
    return tree ? this.#plansAt(tree) : (this.#byId.get(name) ?? []);
  }

  /** The other plans that a plan can name by their ids. */
  beside(from: Plan): Plan[] {
    const folder = dirname((this.#byPlan.get(from) as LoadedPlan).file);
    return this.#plansAt(ownFolderAround(folder) ?? folder).filter((plan) => plan !== from);
  }

  #plansAt(path: string): Plan[] {
    const known = this.#byFile.get(realPath(path));
    if (known) return [known.plan];
    if (this.#searched.has(path)) return [];
    this.#searched.add(path);
    const shown = pathFrom(realPath(this.#call.cwd), realPath(path));
    return (attempt(() => targetsIfAny([shown], this.#call)) ?? []).map(
      (target) =>
        (this.#byFile.get(realPath(target.file)) ?? this.#remember(this.#load(target))).plan,
    );
  }

  #remember(loaded: LoadedPlan): LoadedPlan {
    this.#byFile.set(loaded.real, loaded);
    this.#byPlan.set(loaded.plan, loaded);
    if (loaded.plan.id !== null) addToList(this.#byId, loaded.plan.id, loaded.plan);
    return loaded;
  }
}
