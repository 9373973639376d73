// All that runs for somebody who is not signed in.
import "./chrome.js";
import { one } from "./page.js";

if (one("#q")) import("./completion.js");
