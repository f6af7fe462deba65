// Starts the offline page, whose battles are all stored in it.

function startPage() {
  wireTheme(one("#theme", HTMLElement));
  wireSections(document);
  const stage = document.getElementById("stage");
  if (!stage) return;
  const viewer = new Viewer(stage, document.body.matches(".one-battle"));
  if (!viewer.dialog) {
    const battles = all(".recording");
    viewer.open(battles, battles.length > 1 ? { title: "A battle that went differently" } : {});
    return;
  }
  wireCells(document.body, (cell) => viewer.open(all(`.recording[data-of-study="${cell.study}"]`), cell));
  for (const button of all("[data-recording]")) {
    button.onclick = () => viewer.open(all(`#recording-${button.dataset.recording}`));
  }
}

startPage();
