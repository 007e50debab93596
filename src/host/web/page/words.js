// All that the page says to a player, in English and in Traditional and Simplified Chinese.

/** The `{}` in a sentence stands for a name or a number. */
const WORDS = {
  loading: ["Loading", "載入中", "加载中"],
  clickToPlay: ["Click to play", "點一下開始玩", "点击开始游戏"],
  jump: ["jump", "跳", "跳"],
  close: ["Close", "關閉", "关闭"],
  details: ["Details for the game’s maker", "給遊戲作者的詳細資料", "给游戏作者的详细信息"],
  fullScreen: ["Full screen", "全螢幕", "全屏"],
  mute: ["Mute", "靜音", "静音"],
  saves: ["Saves", "存檔", "存档"],
  licences: ["Licences", "授權條款", "许可协议"],

  ended: ["The game has ended.", "遊戲已結束。", "游戏已结束。"],
  playAgain: ["Play again", "再玩一次", "再玩一次"],
  retry: ["Try again", "再試一次", "重试"],
  stalled: [
    "The download has stalled. Check your connection, and wait or try again.",
    "下載停住了。請檢查網路連線，然後繼續等候或再試一次。",
    "下载卡住了。请检查网络连接，然后继续等待或重试。",
  ],
  notDownloaded: [
    "The game could not be downloaded. Check your connection and try again.",
    "無法下載遊戲。請檢查網路連線，然後再試一次。",
    "无法下载游戏。请检查网络连接，然后重试。",
  ],
  notStarted: [
    "The game could not start. If trying again does not help, tell its maker.",
    "遊戲無法啟動。如果再試一次仍然不行，請告訴遊戲作者。",
    "游戏无法启动。如果重试后仍然不行，请告诉游戏作者。",
  ],
  stopped: [
    "The game has stopped. Try again to go on from your last save.",
    "遊戲停止了。請再試一次，從上次的存檔繼續。",
    "游戏停止了。请重试，从上次的存档继续。",
  ],
  oldBrowser: [
    "This browser is too old for the game. Update it, or use another.",
    "這個瀏覽器太舊，無法執行遊戲。請更新，或改用別的瀏覽器。",
    "这个浏览器太旧，无法运行游戏。请更新，或换用别的浏览器。",
  ],
  inFolder: [
    "A browser will not play this game from a folder. Open it on the site where it is published.",
    "瀏覽器無法從資料夾執行這個遊戲。請到發布它的網站開啟。",
    "浏览器无法从文件夹运行这个游戏。请到发布它的网站打开。",
  ],
  mistake: [
    "Something went wrong in the game. You can play on, but a part of it may not work.",
    "遊戲出了一點問題。你可以繼續玩，但有些部分可能無法正常運作。",
    "游戏出了一点问题。你可以继续玩，但有些部分可能无法正常运行。",
  ],
  strangePad: [
    "This browser does not know your gamepad’s layout. Only its stick and four of its buttons will work.",
    "瀏覽器不認得這個手把的按鍵配置，只有搖桿和其中四個按鈕可以使用。",
    "浏览器不认识这个手柄的按键布局，只有摇杆和其中四个按钮可以使用。",
  ],

  saveBlocked: [
    "Your progress was not saved, because the browser keeps no data for this site. Export it before you close the page.",
    "進度沒有存下來，因為瀏覽器不保留這個網站的資料。關閉頁面前請先匯出存檔。",
    "进度没有保存，因为浏览器不保留这个网站的数据。关闭页面前请先导出存档。",
  ],
  saveFull: [
    "Your progress was not saved, because the browser has no room left for this site. Export it before you close the page.",
    "進度沒有存下來，因為瀏覽器給這個網站的空間已滿。關閉頁面前請先匯出存檔。",
    "进度没有保存，因为浏览器给这个网站的空间已满。关闭页面前请先导出存档。",
  ],
  saveUnread: [
    "A saved game could not be loaded, or not all of it. The old save is kept.",
    "有一個存檔無法載入，或只載入了一部分。原本的存檔仍然保留著。",
    "有一个存档无法加载，或只加载了一部分。原来的存档仍然保留着。",
  ],
  mayForget: [
    "This browser may forget your saved game when you close it. Export it to be safe.",
    "關閉這個瀏覽器後，存檔可能會消失。為了保險，請匯出存檔。",
    "关闭这个浏览器后，存档可能会丢失。为了保险，请导出存档。",
  ],
  savedElsewhere: [
    "This game has been saved in another tab. What you see here is older.",
    "這個遊戲在另一個分頁存過檔，這裡的進度比較舊。",
    "这个游戏在另一个标签页存过档，这里的进度比较旧。",
  ],
  twoSaves: [
    "This game has a newer save from another tab, so your progress here has not replaced it. Which do you want?",
    "另一個分頁有比較新的存檔，所以這裡的進度沒有蓋掉它。你要用哪一個？",
    "另一个标签页有比较新的存档，所以这里的进度没有覆盖它。你要用哪一个？",
  ],
  useOther: ["Use the other tab’s save", "使用另一個分頁的存檔", "使用另一个标签页的存档"],
  useThis: ["Use this one", "使用這裡的進度", "使用这里的进度"],
  aboutSaves: [
    "Export your saves to keep them in a file, or to take them to another browser. Importing starts the game again.",
    "匯出存檔，就能把它留在檔案裡，或帶到別的瀏覽器。匯入存檔會重新啟動遊戲。",
    "导出存档，就能把它保存成文件，或带到别的浏览器。导入存档会重新启动游戏。",
  ],
  noSaves: [
    "Nothing is saved here yet. Importing a save starts the game again.",
    "這裡還沒有存檔。匯入存檔會重新啟動遊戲。",
    "这里还没有存档。导入存档会重新启动游戏。",
  ],
  export: ["Export saves", "匯出存檔", "导出存档"],
  exportOlder: ["Export older save {}", "匯出舊存檔 {}", "导出旧存档 {}"],
  import: ["Import saves", "匯入存檔", "导入存档"],
  imported: [
    "Your saves are imported, and the game can load them now.",
    "存檔已匯入，現在可以在遊戲裡讀檔了。",
    "存档已导入，现在可以在游戏里读档了。",
  ],
  notASave: [
    "That file is not a save that this game can load. Nothing has changed.",
    "這個檔案不是本遊戲能讀取的存檔。原本的存檔沒有變動。",
    "这个文件不是本游戏能读取的存档。原来的存档没有变动。",
  ],
  otherGame: [
    "That file is from “{}”, which seems to be another game.",
    "這個檔案來自「{}」，看起來是別的遊戲。",
    "这个文件来自“{}”，看起来是别的游戏。",
  ],
  importAnyway: ["Import it anyway", "仍要匯入", "仍要导入"],

  addLevels: ["Add levels", "加入關卡", "添加关卡"],
  removeLevels: ["Remove “{}” and start again", "移除「{}」並重新開始", "移除“{}”并重新开始"],
  startAgain: ["Start again", "重新開始", "重新开始"],
  levelsAdded: [
    "The levels of “{}” are added. If the game does not show them yet, start it again.",
    "已加入「{}」的關卡。如果遊戲裡還看不到，請重新開始。",
    "已添加“{}”的关卡。如果游戏里还看不到，请重新开始。",
  ],
  levelsNotKept: [
    "The levels of “{}” are added until you close the page, because the browser would not keep them.",
    "已加入「{}」的關卡，但瀏覽器無法保留，關閉頁面後就會消失。",
    "已添加“{}”的关卡，但浏览器无法保留，关闭页面后就会消失。",
  ],
  notLevels: [
    "“{}” is not a level pack that this game can use, and is left out.",
    "「{}」不是本遊戲能使用的關卡包，所以沒有加入。",
    "“{}”不是本游戏能使用的关卡包，所以没有添加。",
  ],
};

/** @typedef {keyof typeof WORDS} Word */

/** In the order of each entry above. */
const LANGUAGES = ["en", "zh-Hant", "zh-Hans"];

/** The first of the browser's languages that the page speaks. */
const LANGUAGE = (() => {
  const wanted = [...navigator.languages, navigator.language].find((tag) => /^(en|zh)\b/i.test(tag));
  if (!wanted || /^en/i.test(wanted)) return "en";
  return /^zh-(Hant|TW|HK|MO)\b/i.test(wanted) ? "zh-Hant" : "zh-Hans";
})();

/**
 * @param {Word} word
 * @param {string} blank
 */
function words(word, blank = "") {
  return WORDS[word][LANGUAGES.indexOf(LANGUAGE)].split("{}").join(blank);
}
