import { DELEGATION } from "./delegation.ts";
import { MAIL } from "./mail.ts";
import { WORKERS } from "./workers.ts";

export const TEAM = { ...WORKERS, ...MAIL, ...DELEGATION };
