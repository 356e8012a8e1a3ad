// How much faster eight jobs are than one. It exits 1 when the limit is missed.
import { Sandbox } from "../test/support/sandbox.js";
import { time } from "./jobs.js";

const LIMIT = 6;

async function secondsAt(jobs) {
  const box = new Sandbox();
  try {
    const seconds = await time(box, 32, 2, jobs);
    console.log(`32 tasks of 2 s at --jobs ${jobs}: ${seconds.toFixed(1)} s`);
    return seconds;
  } finally {
    box.remove();
  }
}

const parallel = await secondsAt(8);
const gain = (await secondsAt(1)) / parallel;
console.log(`${gain.toFixed(1)} times as fast; the limit is ${LIMIT}`);
if (gain < LIMIT) process.exitCode = 1;
