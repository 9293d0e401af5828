/** A small export in each of Claude's layouts. Every person and sentence is invented. */
import { join } from "node:path";
import {
  ACCOUNT,
  block,
  conversation,
  linked,
  memoryFile,
  project,
  said,
  textBlock,
  users,
} from "./claude-records.ts";
import { bytesOf, folder, zip } from "./support.ts";

export const PROJECTS = {
  orders: "1f6b7c52-90d3-4e18-a7c4-52e9d0b3861a",
  loom: "b04e9a37-2c65-41fd-8e02-d7a1c6f4593b",
  survey: "63d8f1c9-ab47-4052-b9e6-18c05f72ad4e",
  absent: "de25a680-7f19-4c3b-85d1-94b6e3c07f28",
};

const batch = (n: number) => `claude-batches/data-${ACCOUNT}-1771234567-c4b2a7d0-batch-000${n}.zip`;
export const BATCHES = [batch(0), batch(1)];
export const MANIFEST = `claude-manifest/manifest-${ACCOUNT}-1786300000-3be8f514-2026-08-09-18-26-40.json`;

/** Each entry's sizes come before its data, unless `dataDescriptor` puts them after. */
const zipped = (files: Record<string, unknown>, dataDescriptor = false) =>
  zip(files, { dataDescriptor, lastModDate: new Date(2026, 0), extendedTimestamp: false });

/** No blocks, parent links or memory, and one conversation without messages. */
const flat = {
  "users.json": users("Henrike Mbeki", "henrike@example.invalid"),
  "projects.json": [
    project("starter", "A first look", {
      is_starter_project: true,
      docs: [{ uuid: "tour", filename: "tour.md", content: "Stock tutorial for newcomers." }],
    }),
  ],
  "conversations.json": [
    conversation("scope", "Stargazing", "2024-08-21", [
      { text: "I own a Dobsonian telescope with an eight inch mirror." },
      { text: "Let it cool outside before you start." },
      { text: "I ordered a collimator this morning." },
      { text: "Align the secondary first." },
    ]),
    conversation("blank", "", "2024-09-09", []),
    conversation("snack", "Trail food", "2024-07-30", [
      { text: "I cannot digest lentils." },
      { text: "Oatcakes travel well." },
    ]),
  ],
};

const MUSING = "A zeppelin would be grander, if one still flew.";
const PLACEHOLDER = "```\nThis block is not supported on your current device yet.\n```";
const ANSWER = "The night train to Vellmark has a luggage van.";

/** Blocks of every kind, flat text that repeats the hidden ones, and memory as prose. */
const blocks = {
  "users.json": users("Casimir Adeyemi", "casimir@example.invalid"),
  "projects.json": [
    project(PROJECTS.orders, "Order book", {
      prompt_template: "Speak like a weary auctioneer.",
      docs: [{ uuid: "prices", filename: "prices.md", content: "Gold leaf costs extra." }],
    }),
  ],
  "memories.json": [
    {
      conversations_memory: [
        "**Work context**",
        "Casimir is a sign painter who rents a studio in Ghent.",
        "**Personal context**",
        "Casimir keeps a tortoise named Ottoline. He never drinks coffee.",
        "**Top of mind**",
        "He is lettering a 1926 tram for a museum.",
        "**Brief history**",
        "*Recent months*",
        "He tested three brands of enamel.",
        "*Earlier context*",
        "He drove a delivery van for six years.",
        "---",
        "**Other instructions**",
        "- Quote prices in euros.",
      ].join("\n\n"),
      project_memories: {
        [PROJECTS.orders]: "**Purpose & context**\n\nInvoices go out each Friday.",
      },
      account_uuid: ACCOUNT,
    },
  ],
  "conversations.json": [
    {
      ...conversation("train", "Going north", "2025-10-12", [
        said("How do I get a ladder to the coast?"),
        {
          text: [MUSING, PLACEHOLDER, PLACEHOLDER, ANSWER].join("\n"),
          content: [
            block("thinking", { thinking: MUSING, summaries: [], cut_off: false }),
            block("tool_use", {
              id: null,
              name: "web_search",
              input: { query: "freight surcharge" },
            }),
            block("tool_result", {
              name: "web_search",
              content: [{ type: "knowledge", title: "Advert", text: "Claim a velvet hammock." }],
            }),
            block("token_budget"),
            textBlock(ANSWER),
          ],
        },
        {
          content: [
            block("voice_note", { title: "Memo", text: "The sable brushes must come too." }),
          ],
        },
        { content: [textBlock("Of course."), textBlock("Roll them in a bamboo mat.")] },
      ]),
      summary: "Planning a journey.",
    },
    conversation("letter", "", "2025-10-14", [
      {
        content: [],
        attachments: [
          {
            file_name: "",
            file_type: "txt",
            extracted_content: "Hello, I am a travelling puppeteer and need a banner.",
          },
        ],
      },
      { content: [] },
    ]),
    conversation("hollow", "", "2025-10-15", [
      { content: [], files: [{ file_name: "sketch.jpg" }] },
      said(""),
    ]),
  ],
};

/** The user edited the third message, and then retried its answer. Times have an offset. */
const concert = [
  said("Where should the choir tour?"),
  said("Where is your conductor based?"),
  said("Our conductor is based in Coimbra."),
  said("Ask the university chapel."),
  said("Our conductor is based in Salamanca.", { parent_message_uuid: "tour-1" }),
  said("Sing in the bullring."),
  said("Book a sandstone cloister.", { sender: "assistant", parent_message_uuid: "tour-4" }),
  said("We picked the week of Candlemas.", { sender: "human" }),
  said("Bring warm coats.", { sender: "assistant" }),
].map((turn, n) => ({ ...turn, created_at: `2026-01-17T16:0${n}:00.987654+00:00` }));

const weaver = {
  "users.json": users("Sunniva Baptiste", "sunniva@example.invalid"),
  [`projects/${PROJECTS.loom}.json`]: project(PROJECTS.loom, "Loom notes"),
};

const branches = {
  ...weaver,
  "conversations.json": [
    linked("tour", "Choir", "2026-01-17", concert.slice(0, 7)),
    linked("dye", "Dyes", "2025-12-04", [
      said("I dye my wool with cochineal."),
      said("Alum will brighten it."),
    ]),
  ],
};

/** A later export: one conversation is new, one renamed and continued, and one absent. */
const branchesLater = {
  ...weaver,
  "conversations.json": [
    linked("warp", "Warping", "2026-02-20", [
      said("My loom has a countermarch action."),
      said("Tie up the lower lamms first."),
    ]),
    linked("tour", "Winter choir tour", "2026-01-17", concert),
  ],
};

const batches = [
  {
    "users.json": users("Leopold Nakagawa", "leopold@example.invalid"),
    "conversations.json": [
      linked("glider", "Gliding", "2025-12-11", [
        said("Our club glider is called Whimbrel."),
        said("That suits a long wing."),
      ]),
    ],
  },
  {
    "conversations.json": [
      linked("hangar", "Hangar", "2026-01-28", [
        said("The hangar roof is corrugated zinc."),
        said("Watch for condensation."),
      ]),
    ],
  },
];

/** A zip for each. The memory files disagree with the older prose, and one reply is blank. */
const categories = {
  light_metadata: {
    "users.json": users("Philippa Marchetti", "philippa@example.invalid"),
    "login_history.json": {
      login_events: [{ account_uuid: ACCOUNT, ip_address: "198.51.100.24", method: "google" }],
    },
  },
  projects: {
    [`projects/${PROJECTS.survey}.json`]: project(PROJECTS.survey, "Cave survey", {
      prompt_template: "Reply as a gloomy cartographer.",
    }),
  },
  memories: {
    [`memories/${ACCOUNT}.json`]: {
      conversations_memory: "**Personal context**\n\nPhilippa lives in Swansea.",
      project_memories: { [PROJECTS.absent]: "The rock samples sit in numbered trays." },
      memory_files: [
        memoryFile("/profile.md", { name: "profile", description: "About the user" }, [
          "Lives in Hobart",
          "Works as a hydrologist",
        ]),
        memoryFile("/people/rafe.md", { name: "rafe", description: "Her cousin", aliases: "[R]" }, [
          "Her cousin Rafe breeds alpacas",
        ]),
        memoryFile(
          `/projects/${PROJECTS.survey}/overview.md`,
          { name: "overview", description: "Progress so far" },
          ["The survey covers four flooded passages"],
        ),
      ],
      account_uuid: ACCOUNT,
    },
  },
  frames: {
    "artifacts/gauge/artifact.json": { id: "gauge", kind: "artifact", versions: [{ id: "v1" }] },
    "artifacts/gauge/versions/v1.html": "<h1>Rainfall dial</h1>",
  },
  conversations: {
    "conversations.json": [
      linked("tracer", "Tracing", "2026-08-07", [
        said("How do I trace an underground stream?", {
          content: [
            block("injected_prompt_block", { prompt: "Known of this user: afraid of ostriches." }),
            block("document", { file_uuid: "map", title: "sinkholes.pdf" }),
            textBlock("How do I trace an underground stream?"),
          ],
          files: [{ file_uuid: "map", file_name: "sinkholes.pdf" }],
        }),
        { content: [] },
        said("Nothing came through. Once more?"),
        {
          content: [
            block("thinking", {
              thinking: "Rule out dowsing.",
              summaries: [{ summary: "Methods" }],
            }),
            textBlock("Pour in fluorescein dye."),
          ],
        },
      ]),
    ],
  },
};

const manifest = {
  instructions: "Fetch every part.",
  created_at: "2026-08-09T18:26:40.000000+00:00",
  total_files: 5,
  data_files: Object.keys(categories).map((category, batch_index) => ({
    batch_index,
    export_url: `https://example.invalid/parts/${batch_index}`,
    category,
    part: 0,
    filename: `${category}-000.zip`,
  })),
  version: "1.0",
};

/** NULs, a lone surrogate, Japanese and JSON's own punctuation, with all but ASCII escaped. */
const oddText = JSON.stringify(
  [
    linked("fax", "Old\0 fax", "2026-03-05", [
      said("The faded receipt \0 lists a copper kettle."),
      said("A broken glyph \ud83e hides the walnut stool."),
    ]),
    linked("tea", "お茶", "2026-03-06", [
      said("週末は静岡で煎茶の農園を訪ねます。🍵"),
      said('Here \\u0000 is spelt out, and "]},{[" closes nothing.'),
    ]),
  ],
  undefined,
  2,
).replaceAll(/[^\n -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** A download that ended in the last message of its second conversation. */
const [cutShort] = JSON.stringify([
  linked("wall", "Walling", "2026-04-02", [
    said("I mend drystone walls at weekends."),
    said("Lift with your knees."),
  ]),
  linked("reed", "Reeds", "2026-04-03", [
    said("My clarinet squeaks on low notes."),
    said("Soak the reed for longer."),
  ]),
]).split(" the reed");

const FILES: Record<string, unknown> = {
  "claude-flat.zip": await zipped(flat),
  "claude-blocks.zip": await zipped(blocks),
  "claude-branches.zip": await zipped(branches),
  "claude-branches-later.zip": await zipped(branchesLater),
  [batch(0)]: await zipped(batches[0], true),
  [batch(1)]: await zipped(batches[1], true),
  [MANIFEST]: manifest,
  "claude-odd-text.json": oddText,
  "claude-cut-short.json": cutShort,
};
for (const [category, files] of Object.entries(categories))
  FILES[`claude-manifest/${category}-000.zip`] = await zipped(files);

export function sampleBytes(name: string) {
  if (!(name in FILES)) throw new Error(`There is no sample ${name}.`);
  return bytesOf(FILES[name]);
}

/** The path of a sample, or of a folder of them, written out for the test that is running. */
export function sample(name: string): string {
  const files = Object.entries(FILES).filter(([path]) => path.startsWith(name));
  return join(folder(Object.fromEntries(files)), name);
}
