import type { Site } from "../../settings";
import type { Adapter } from "./adapter";
import { chat } from "./chat";
import { community } from "./community";
import { mobile } from "./mobile";
import { studio } from "./studio";
import { x } from "./x";
import { youtube } from "./youtube";

/** The hosts that the extension runs on. The manifest is written from this. */
export const HOSTS: Record<string, { site: Site; adapters: Adapter[] }> = {
  "www.youtube.com": { site: "youtube", adapters: [youtube, community, chat] },
  "m.youtube.com": { site: "youtube", adapters: [mobile, chat] },
  "studio.youtube.com": { site: "youtube", adapters: [studio, chat] },
  "x.com": { site: "x", adapters: [x] },
  "mobile.x.com": { site: "x", adapters: [x] },
};
