/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { messageOf } from "../../../base/errors.ts";
import { readable } from "../../../service/view/blocks.ts";

const MESSAGE_MS = 6000;

type Child = Node | string | false | null | undefined;

/** Strings become text nodes, with their hidden characters spelled out. Nothing on the page is parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]) {
  return fill(Object.assign(document.createElement(tag), { className }), ...children);
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.flatMap((child) => (typeof child === "string" ? readable(child) : child || [])));
  return parent;
}

/** Puts `nodes` in order without touching those already in place, which keep their focus and selection. */
export function arrange(parent: Element, nodes: Element[]): void {
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove();
  nodes.forEach((node, index) => {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** A coloured piece of a bar. Its size is a share of its parent's. */
export function piece(className: string, side: "width" | "height", share: number): HTMLElement {
  const node = element("i", className);
  node.style[side] = `${Math.min(1, share) * 100}%`;
  return node;
}

export function showError(error: unknown): void {
  const message = fill(byId("message"), messageOf(error));
  message.hidden = false;
  setTimeout(() => {
    if (message.textContent === readable(messageOf(error))) message.hidden = true;
  }, MESSAGE_MS);
}
