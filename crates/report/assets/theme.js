// Light or dark. The page follows the system until the reader chooses, and then remembers the choice.

const THEME_KEY = "sandtable-theme";

/**
 * Restores the reader's choice, and lets a button change it. The document gets a `themechange` event each time.
 * @param {HTMLElement} button
 */
function wireTheme(button) {
  const { dataset } = document.documentElement;
  const darkSystem = matchMedia("(prefers-color-scheme: dark)");
  const announce = () => document.dispatchEvent(new Event("themechange"));
  const stored = withStorage((storage) => storage.getItem(THEME_KEY));
  if (stored === "light" || stored === "dark") dataset.theme = stored;
  darkSystem.onchange = announce;
  button.onclick = () => {
    const theme = (dataset.theme ? dataset.theme === "dark" : darkSystem.matches) ? "light" : "dark";
    dataset.theme = theme;
    withStorage((storage) => storage.setItem(THEME_KEY, theme));
    announce();
  };
}

/**
 * A browser may forbid storage, as in a mail preview. The theme then lasts until the page is closed.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
