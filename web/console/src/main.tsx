import { render } from "preact";
import { App } from "./app.js";
import { takeLinkKey } from "./router.js";
import { signIn } from "./session.js";
import "./styles/console.css";

function followSignInLink() {
  const key = takeLinkKey();
  if (key) signIn(key);
}

followSignInLink();
addEventListener("hashchange", followSignInLink);
render(<App />, document.body);
