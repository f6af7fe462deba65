// Starts the page: on the studio's file, on the document that its address names, or on a screen that offers some.

/**
 * @param {Choice[]} choices
 * @param {number} limit The most bytes that a dropped file may have.
 * @param {string[]} problems
 */
function showStart(choices, limit, problems) {
  /** @param {string[]} lines */
  const complain = (lines) => one("#start-problems", HTMLElement).replaceChildren(...lines.map((line) => make("pre", "problem error-text", line)));
  /** @param {FileList | null | undefined} files */
  const upload = async (files) => {
    const [file, second] = files ?? [];
    if (!file) return;
    if (second) return complain(["Drop one file at a time."]);
    if (file.size > limit) return complain([`${file.name} is over the limit of ${limit / 2 ** 20} MiB.`]);
    const reply = await call(file, address("/upload", { name: file.name }));
    if (reply.type === "document") location.assign(address("/", { document: reply.document }));
    else complain(reasons(reply));
  };
  for (const { document, name, about, is_example } of choices) {
    const card = make("a", "", make("strong", "", name), make("span", "", about[0].toUpperCase() + about.slice(1)));
    one(is_example ? "#examples" : "#games", HTMLElement).append(Object.assign(card, { href: address("/", { document }) }));
  }
  const [chooser, zone] = [one("#chooser", HTMLInputElement), one("#drop", HTMLElement)];
  chooser.onchange = () => upload(chooser.files).then(() => (chooser.value = ""));
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, () => zone.classList.toggle("over", type === "dragover"));
  document.addEventListener("drop", (event) => upload(event.dataTransfer?.files));
  complain(problems);
  one("#start", HTMLElement).hidden = false;
}

async function startStudio() {
  wireTheme(one("#theme", HTMLElement));
  // A browser would leave the page to show a dropped file.
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    document.addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  }
  const start = await call({ type: "start" });
  if (start.type !== "start") return banner("offline", make("p", "", reasons(start).join(" ")));
  if (!start.document) one("#home", HTMLAnchorElement).href = address("/");
  const id = start.document ?? new URLSearchParams(location.search).get("document");
  const opened = id ? await call({ type: "open", document: id }) : null;
  if (opened?.type === "document") openWorkspace(opened);
  else showStart(start.choices, start.upload_limit, opened ? reasons(opened) : []);
}

startStudio();
