import { version } from "../package.json";
import { HOSTS } from "../src/content/adapters";

export const BROWSERS = ["chrome", "firefox"] as const;
export type Browser = (typeof BROWSERS)[number];

export const ICON_SIZES = [16, 32, 48, 128];

const icons = Object.fromEntries(ICON_SIZES.map((size) => [size, `icons/${size}.png`]));
const sites = Object.keys(HOSTS).map((host) => `https://${host}/*`);

const OWN_KEYS = {
  chrome: {
    minimum_chrome_version: "126",
    // `scripting` starts the new version in tabs that are open during an install or update.
    permissions: ["storage", "scripting"],
    background: { service_worker: "background.js", type: "module" },
  },
  firefox: {
    permissions: ["storage"],
    background: { scripts: ["background.js"], type: "module" },
    browser_specific_settings: {
      gecko: {
        id: "{6f0c3a52-8d1e-4b7a-9c55-71a1d2e9b4f3}",
        strict_min_version: "140.0",
        data_collection_permissions: { required: ["none"], optional: ["websiteContent"] },
      },
      gecko_android: { strict_min_version: "142.0" },
    },
  },
};

export function manifest(browser: Browser): object {
  return {
    manifest_version: 3,
    name: "__MSG_name__",
    short_name: "Tirai",
    description: "__MSG_description__",
    version,
    default_locale: "en",
    icons,
    action: { default_title: "Tirai", default_popup: "popup.html", default_icon: icons },
    options_ui: { page: "options.html", open_in_tab: true },
    content_scripts: [
      {
        matches: sites,
        js: ["content.js"],
        css: ["content.css"],
        run_at: "document_start",
        all_frames: true,
      },
    ],
    host_permissions: sites,
    // Asked for one host, when the user connects a server.
    optional_host_permissions: ["http://*/*", "https://*/*"],
    content_security_policy: {
      extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'",
    },
    ...OWN_KEYS[browser],
  };
}
