// Each module listens on the document, so a part of the page can be replaced at any time.
import "./chrome.js";
import "./collecting.js";
import "./completion.js";
import "./corrections.js";
import "./forms.js";
import "./grid.js";
import "./live.js";
import "./photo.js";
import "./review.js";
import "./selection.js";
import "./spotlight.js";
import "./wordfield.js";
import { prepare } from "./page.js";

prepare(document.body);
