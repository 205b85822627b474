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
// The views see to that, once they have their content.
history.scrollRestoration = "manual";
// A new link that is pasted into an open tab changes only the fragment, which loads nothing by itself.
addEventListener("hashchange", () => takeTokenFromLink() && location.reload());
render(<App />, document.body);
