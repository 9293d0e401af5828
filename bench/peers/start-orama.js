import { restoreFromFile } from "@orama/plugin-data-persistence/server";
import { FORMAT, hybridSearch } from "./orama-search.js";
import { answerWith, task } from "./start-task.js";

const database = await restoreFromFile(FORMAT, task.file);
await answerWith((query) => hybridSearch(database, query, task.limit));
