// Serves a folder's modules on loopback, as a registry would, and prints the address.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const [folder] = process.argv.slice(2);
const TYPES = {
  ".ts": "application/typescript",
  ".js": "text/javascript",
  ".json": "application/json",
};

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, "http://127.0.0.1");
  try {
    const bytes = await readFile(join(folder, pathname));
    response.writeHead(200, { "content-type": TYPES[extname(pathname)] ?? "text/plain" });
    response.end(bytes);
  } catch {
    response.writeHead(404).end();
  }
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
