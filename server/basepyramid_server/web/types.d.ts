// The types that many modules name. `M`, the messages, is declared in messages.d.ts.

type PageContext = import("./app/router.js").PageContext;
type Client = import("./net/client.js").Client;
type Child = import("./ui/dom.js").Child;
type View = import("./ui/dom.js").View;
type Somebody = import("./ui/words.js").Somebody;
type Icon = import("./ui/icons.js").Icon;
type Move = import("./net/board.js").Move;
type Page = import("./app/router.js").Page;
type News = import("./app/banner.js").News;
