// The scripts are joined into one module, in the order that src/page/shared.rs gives. Only page.js acts on loading.

/**
 * Finds an element that the templates always provide.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
function one(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * A new element. Strings go in as text, never as markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * The nearest element that matches, from an event's target outward.
 * @param {Event} event
 * @param {string} selector
 */
function around(event, selector) {
  const found = event.target instanceof Element ? event.target.closest(selector) : null;
  return found instanceof HTMLElement ? found : null;
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * A sentence as nodes, in which what stands between two backticks is set as code.
 * @param {string} text
 */
function prose(text) {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? make("code", "", part) : part));
}

/**
 * Undoes `pack` of src/recording/mod.rs.
 * @param {string} packed
 */
function inflate(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}
