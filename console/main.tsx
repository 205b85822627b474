import { render } from "preact";
import { App } from "./app.tsx";
import { takeTokenFromLink } from "./service/token.ts";
import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/surfaces.css";
import "./styles/fleet.css";
import "./styles/resource.css";
import "./styles/operation.css";

takeTokenFromLink();
// Each view sets the scroll position itself, after its content has loaded.
history.scrollRestoration = "manual";
// Pasting a link with a new token into an open tab changes only the fragment, so the browser does not reload.
addEventListener("hashchange", () => takeTokenFromLink() && location.reload());
render(<App />, document.body);
