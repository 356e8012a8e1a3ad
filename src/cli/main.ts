import { main } from "./dispatch.ts";

void main(process.argv.slice(2));
