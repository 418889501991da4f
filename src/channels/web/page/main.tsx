/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { options, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { readable } from "../../../service/view/blocks.ts";
import { call, send, unanswered } from "./client.ts";
import { Overview } from "./overview.tsx";
import { drawButton } from "./pieces.tsx";
import { Requests } from "./requests.tsx";
import { signIn } from "./sign-in.ts";
import { showMessage, state, update } from "./state.ts";

const signOut = () => call("DELETE", "session").then(() => update({ token: undefined, whySignedOut: "" }), showMessage);

function Page() {
  const { token, whySignedOut, waiting, offline, message } = state;
  const reveal = () => document.querySelector<HTMLElement>(".request:not(.ended)")?.scrollIntoView();
  const notices = [offline && `${offline} Trying again…`, token && message !== offline && message];
  return (
    <div tabIndex={-1}>
      <header>
        <h1>tapgate</h1>
        {token && [<ExportButton />, drawButton("Sign out", signOut)]}
      </header>
      <main>
        {!token && whySignedOut !== undefined && (
          <section class="card wide">
            <h2>Signed out</h2>
            <p>
              {whySignedOut} Send <code>dashboard</code> to your bot, or use the link in the service's terminal. A link
              works once, within ten minutes.
            </p>
          </section>
        )}
        {/* While they take answers, nothing that comes and goes stands above the requests to move their buttons. */}
        <Requests />
        {token && <Overview />}
      </main>
      <div id="notices" role="alert">
        {notices.map((text) => text && <p class="banner">{text}</p>)}
      </div>
      <div class="pill">{!!waiting && drawButton(`${waiting} waiting`, reveal)}</div>
    </div>
  );
}

/** An export may take minutes, so it has no deadline. It ends when the link goes or comes, or at a second press. */
function ExportButton() {
  const [running, setRunning] = useState<AbortController>();
  useLayoutEffect(() => running?.abort(), [state.offline]);
  async function download() {
    const stop = new AbortController();
    setRunning(stop);
    try {
      const response = await send("POST", "health/export", stop.signal);
      const download = response.headers.get("Content-Disposition")?.split('"')[1];
      const href = URL.createObjectURL(await response.blob().catch(unanswered));
      Object.assign(document.createElement("a"), { href, download }).click();
      URL.revokeObjectURL(href);
    } catch (error) {
      showMessage(stop.signal.aborted ? "The export was not downloaded." : error);
    }
    setRunning(undefined);
  }
  return running ? drawButton("Cancel export", () => running.abort()) : drawButton("Export", download);
}

/** Where the focused element leaves the page, the nearest card or section around it takes the focus. */
function keepFocus(): void {
  let around: HTMLElement[] = [];
  addEventListener("focusin", (event) => {
    around = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (around[0]?.isConnected || document.activeElement !== document.body) return;
    around.find((node) => node.isConnected && node.hasAttribute("tabindex"))?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

function spelledOut(child: unknown): unknown {
  if (Array.isArray(child)) return child.map(spelledOut);
  return typeof child === "string" ? readable(child) : child;
}

// Every text on the page has its hidden characters spelled out, whichever part draws it.
options.vnode = ({ type, props }) => {
  if (typeof type === "string") Object.assign(props, { children: spelledOut(props.children) });
};
keepFocus();
addEventListener("statechange", () => render(<Page />, document.body));
// A new link that is pasted into this tab changes only the fragment.
addEventListener("hashchange", signIn);
await signIn();
