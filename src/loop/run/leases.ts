import { changeTask } from "../../actions/change.ts";
import { renewLease } from "../../actions/claim.ts";
import { LoopfileError } from "../../checker/base/errors.ts";
import type { Call } from "../../store/call.ts";
import { SharedState } from "../../store/shared-state.ts";
import type { Claim } from "./turns.ts";

export const keyOf = ({ loaded, id }: Claim) => `${loaded.key}#${id}`;

/** How often a lease of some length is renewed, both in milliseconds. */
export const renewalIntervalOf = (lease: number) => Math.min(lease / 3, 600_000);

/** Gives a task back, if the caller still holds it. When its plan cannot be changed, the lease is ended all the same. */
export function giveBack({ loaded, id }: Claim, call: Call): void {
  try {
    const { leases } = new SharedState(loaded.project, call.remote).leases;
    const isHeld = leases.some(({ task, worker }) => task === id && worker === call.holder);
    if (isHeld) changeTask("release", id, loaded.path, call);
  } catch (error) {
    if (!(error instanceof LoopfileError)) throw error;
    renewLease(loaded, id, call, 0);
  }
}
