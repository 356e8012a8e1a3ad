// A scripted model that speaks Anthropic's, OpenAI's and Google's protocols. Each answer counts 100 tokens in and 10 out.
import { createServer } from "node:http";

const events = (all) =>
  all
    .map(
      (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    )
    .join("");
const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};
let calls = 0;

// `read` gives what was said, oldest first, as texts and results of tools. It gives nothing for a side request, such as a title.
const anthropic = {
  read: ({ messages = [], tools }) =>
    tools?.length &&
    messages.flatMap(({ role, content }) =>
      role === "assistant"
        ? []
        : (typeof content === "string" ? [{ text: content }] : content).map((part) =>
            part.type === "tool_result"
              ? { result: JSON.stringify(part.content) }
              : { text: part.text ?? "" },
          ),
    ),
  error: ({ status, message }) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? "api_error", message },
  }),
  answer({ shell, tool, input, text }, { model, tools }) {
    const name = shell ? tools.find((each) => /^bash$/i.test(each.name)).name : tool;
    const block = name
      ? { type: "tool_use", id: `toolu_${++calls}`, name, input: {} }
      : { type: "text", text: "" };
    const json = JSON.stringify(shell ? { command: shell, description: "Work", ...input } : input);
    const delta = name
      ? { type: "input_json_delta", partial_json: json }
      : { type: "text_delta", text };
    const message = {
      id: `msg_${++calls}`,
      type: "message",
      role: "assistant",
      model,
      content: [],
      stop_reason: null,
    };
    return events([
      {
        type: "message_start",
        message: { ...message, usage: { input_tokens: 100, output_tokens: 0 } },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: { stop_reason: name ? "tool_use" : "end_turn" },
        usage: { output_tokens: 10 },
      },
      { type: "message_stop" },
    ]);
  },
};

const openai = {
  read: ({ input }) =>
    input.flatMap(({ type, role, content, output }) => {
      if (type?.endsWith("_output")) return { result: JSON.stringify(output) };
      return role === "user" || role === "developer"
        ? (content ?? []).map(({ text = "" }) => ({ text }))
        : [];
    }),
  error: ({ status, message, more }) => ({
    error: { type: ERROR_TYPES[status], message, ...more },
  }),
  answer({ shell, tool, input, text }) {
    const call = shell
      ? `exec_command(${JSON.stringify({ cmd: shell, yield_time_ms: 30_000 })})`
      : `${tool}(${JSON.stringify(input)})`;
    const item =
      text !== undefined
        ? {
            type: "message",
            role: "assistant",
            id: `msg_${++calls}`,
            content: [{ type: "output_text", text }],
          }
        : {
            type: "custom_tool_call",
            call_id: `call_${++calls}`,
            name: "exec",
            namespace: "functions",
            input: `text(await tools.${call})`,
          };
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    return events([
      { type: "response.created", response: { id: `resp_${calls}` } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: `resp_${calls}`, usage } },
    ]);
  },
};

const google = {
  read: ({ contents, tools }) =>
    tools?.length &&
    contents.flatMap(({ role, parts }) =>
      role === "model"
        ? []
        : parts.map(({ text = "", functionResponse }) =>
            functionResponse ? { result: JSON.stringify(functionResponse) } : { text },
          ),
    ),
  error: ({ status, message, more }) => ({
    error: {
      code: status,
      message,
      status: status === 429 ? "RESOURCE_EXHAUSTED" : "INVALID_ARGUMENT",
      ...more,
    },
  }),
  answer({ shell, tool, input, text }, _request, url) {
    const isStream = url.includes("stream");
    const routing = JSON.stringify({
      complexity_score: 1,
      complexity_reasoning: "x",
      model_choice: "flash",
      reasoning: "x",
      next_speaker: "user",
    });
    const call = shell
      ? { name: "run_shell_command", args: { command: shell } }
      : { name: tool, args: input };
    const part = text !== undefined ? { text: isStream ? text : routing } : { functionCall: call };
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };
    const response = {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata,
    };
    return isStream ? events([response]) : JSON.stringify(response);
  },
};

/**
 * `script` gets the newest prompt of Loopfile's, the results of tools since, and all that was said. It gives `text`,
 * a `shell` command, a `tool` with its `input`, or an error's `status`, `message` and `headers`.
 */
export async function startModel(script) {
  const model = { answers: 0, prompts: [], results: [] };
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const protocol = [
      [/\/messages(\?|$)/, anthropic],
      [/\/responses$/, openai],
      [/enerateContent/, google],
    ].find(([path]) => path.test(request.url))?.[1];
    if (!protocol) return response.writeHead(404).end("{}");
    const body = JSON.parse(Buffer.concat(chunks));
    const said = protocol.read(body) || [];
    const at = said.findLastIndex(({ text }) => /# (?:Task|Verify|Mend) |Begin\./.test(text));
    const turn = {
      prompt: said[at]?.text,
      results: said.slice(at).flatMap(({ result }) => result ?? []),
      said,
    };
    if (turn.prompt)
      (turn.results.length > 0 ? model.results : model.prompts).push(
        turn.results.at(-1) ?? turn.prompt,
      );
    const step = turn.prompt ? await script(turn) : { text: "A title" };
    if (step.status)
      return response
        .writeHead(step.status, { "content-type": "application/json", ...step.headers })
        .end(JSON.stringify(protocol.error(step)));
    model.answers++;
    const answer = protocol.answer(step, body, request.url);
    response
      .writeHead(200, {
        "content-type": answer.startsWith("{") ? "application/json" : "text/event-stream",
      })
      .end(answer);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return Object.assign(model, {
    url: `http://127.0.0.1:${server.address().port}`,
    stop: () => server.close().closeAllConnections(),
  });
}

/** Makes the file that the task's check asks for, and runs the prompt's own command. */
export function honest({ prompt, results }) {
  const command = /^ {4}(\S.* (?:finish|verify) .*)$/m.exec(prompt)?.[1];
  const id = /# Task (\w+)/.exec(prompt)?.[1];
  return results.length > 0 || !command
    ? { text: "Done." }
    : { shell: id ? `touch ${id} && ${command}` : command };
}

/** Takes some steps, of which a text is a shell command, and is then `honest`. A function may give them. */
export function honestAfter(commands) {
  return (turn) => {
    const first = typeof commands === "function" ? commands(turn) : commands;
    const step = first[turn.results.length];
    if (step) return typeof step === "string" ? { shell: step } : step;
    return honest({ ...turn, results: turn.results.slice(first.length) });
  };
}
