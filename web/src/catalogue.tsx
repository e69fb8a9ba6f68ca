// The parts of the catalogue page that the server does not render.

import "./styles/common";
import "./styles/catalogue.css";

import { render } from "preact";
import { IconButton } from "./controls/IconButton";
import { Logo } from "./controls/Logo";
import { HAS_SERVER, ROOT } from "./server";
import { HostedModels } from "./share/HostedModels";
import { restoreTheme, toggleTheme } from "./theme";

restoreTheme();
render(
  <>
    <h1>
      <a href={ROOT}>
        <Logo />
      </a>
    </h1>
    <IconButton class="tools" icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
  </>,
  document.querySelector("header") as Element,
);
if (HAS_SERVER) render(<HostedModels />, document.getElementById("upload") as Element);
