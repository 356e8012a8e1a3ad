import { usage } from "../checker/base/errors.ts";
import type { Team, Worker } from "../checker/formats/team-journal/team.ts";
import type { Call } from "../store/call.ts";
import { projectOf } from "../store/root.ts";
import { commitOf } from "../system/git.ts";
import { topOf } from "./claims.ts";
import { appendEntry, ownTask, type Paging, page, readTeam, workerOf } from "./journal.ts";

export function delegate(
  given: { id: string; assignment: string; child?: string; environment?: boolean; task?: string },
  call: Call,
) {
  workerOf(call);
  const { id, assignment, child = id, environment = false } = given;
  const base = commitOf(topOf(projectOf(call)), "HEAD");
  if (!base) throw usage("A child starts from a commit, and this repository has none yet.");
  const request = { type: "delegate", id, child, assignment, base, environment } as const;
  const { written, team } = appendEntry(call, (_, { shared }) => ({
    ...request,
    on: ownTask(given.task, shared, call),
  }));
  const origin = team.children().find((each) => each.origin?.id === id)?.origin;
  return { ...written, id, child: origin?.child ?? child, base: origin?.base ?? base };
}

function acceptanceOf(child: Worker, team: Team): string {
  if (child.isDismissed) return "dismissed";
  if (team.isAccepted(child)) return "current";
  return child.acceptance ? "void" : "none";
}

/** The caller's children; for a person, everyone's. */
export function listChildren(paging: Paging, call: Call) {
  const { team } = readTeam(call);
  const children = team.children(call.worker).map((child) => ({
    name: child.name,
    parent: child.origin?.worker ?? null,
    assignment: child.origin?.assignment ?? "",
    base: child.origin?.base ?? "",
    branch: child.workspace?.branch ?? null,
    status: child.status,
    acceptance: acceptanceOf(child, team),
  }));
  return { version: 1, ...page(children, paging) };
}

export function dismiss(child: string, call: Call) {
  return appendEntry(call, () => ({ type: "dismiss", child })).written;
}
