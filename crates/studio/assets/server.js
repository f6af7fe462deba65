// Requests to the server. None of them throws: a failure is a reply too.

const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

/**
 * An address on the server, with the token.
 * @param {string} path
 * @param {Record<string, string>} query
 */
function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ token: TOKEN, ...query })}`;
}

/**
 * Each reply to a request. Aborting ends the replies, and the server's work with them.
 * @param {string} url
 * @param {BodyInit} body
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Reply>}
 */
async function* replies(url, body, signal) {
  try {
    const response = await fetch(url, { method: "POST", body, signal });
    // Another run of the studio on the same port has another token.
    if (response.status === 403) return yield { type: "offline" };
    if (!response.ok || !response.body) return yield failure(await response.text());
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk; !(chunk = await reader.read()).done; ) {
      const lines = chunk.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines) if (!signal?.aborted) yield JSON.parse(line);
    }
  } catch {
    if (!signal?.aborted) yield { type: "offline" };
  }
}

/**
 * The last reply to a request.
 * @param {object | Blob} request
 * @param {string} url
 */
async function call(request, url = address("/api")) {
  let last = failure("The studio gave no answer. Its terminal may say why.");
  for await (const reply of replies(url, request instanceof Blob ? request : JSON.stringify(request))) last = reply;
  return last;
}

/**
 * @param {string} text
 * @returns {Reply}
 */
function failure(text) {
  return { type: "problems", problems: [{ severity: "error", text, field: null, offset: null }] };
}

/**
 * Why a reply is not the one that was hoped for.
 * @param {Reply} reply
 */
function reasons(reply) {
  if (reply.type === "problems") return reply.problems.map((problem) => problem.text);
  return [reply.type === "outdated" ? "The file has just changed on disk. Try again." : "The studio has stopped."];
}
