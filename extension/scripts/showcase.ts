/** A comment section that looks like a real one, for pictures. Names and sentences are model-written. */

import * as m from "../tests/support/markup";

const STYLE = `<style>
  html { color-scheme: light dark; --soft: light-dark(#606060, #aaa); }
  body { margin: 28px 32px; background: light-dark(#fff, #0f0f0f); color: light-dark(#0f0f0f, #f1f1f1); }
  h2 { margin: 0 0 22px; font-size: 20px; }
  a { color: inherit; text-decoration: none; }
  ytd-comment-view-model { margin-bottom: 18px; }
  yt-sub-thread { margin-left: 56px; }
  #body { display: flex; gap: 16px; }
  #body::before { content: ""; flex: none; width: 40px; height: 40px; border-radius: 50%; background: #7e9bd1; }
  ytd-comment-thread-renderer:nth-child(2) #body::before { background: #9aa0a6; }
  ytd-comment-thread-renderer:nth-child(3) #body::before { background: #d98c6a; }
  ytd-comment-thread-renderer:nth-child(4) #body::before { background: #b58bd0; }
  yt-sub-thread #body::before { width: 24px; height: 24px; filter: hue-rotate(120deg); }
  #main { flex: 1; }
  #header-author { margin-bottom: 3px; }
  #author-text { font-size: 13px; font-weight: 700; }
  #published-time-text, #action-buttons { color: var(--soft); font-size: 12px; }
  #action-buttons { margin-top: 4px; font-weight: 700; }
</style>`;

const by = (author: string, text: string, ...replies: string[]): string =>
  m.thread(m.comment(text, author), ...replies);

export const SHOWCASE = `${STYLE}<h2>1.284 Komentar</h2>${m.section(
  by("@dewi_rahayu", "Penjelasannya runtut banget, akhirnya paham juga. Makasih kak 🙏") +
    by(
      "@akun_anon77",
      "dasar goblok lu, bacot doang bisanya, mending tutup aja channel sampah ini",
    ) +
    by(
      "@warung_bu_sri",
      "Saya kurang setuju, kebijakan ini memberatkan pedagang kecil seperti kami",
      by("@raka.p", "diem lu anjing, otak udang sok tau"),
      by("@nadia_f", "Betul bu, semoga ada jalan keluarnya"),
    ) +
    by("@hoki_terus", m.ADVERT),
)}`;
