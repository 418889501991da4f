// A shared worker that holds the token while its page reloads. Browsers write cookies and web storage to disk.
let token = "";

addEventListener("connect", (event) => {
  for (const port of (event as MessageEvent).ports) {
    port.onmessage = ({ data }) => {
      token = data;
    };
    port.postMessage(token);
  }
});
