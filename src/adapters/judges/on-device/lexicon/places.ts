import { CITIES } from "./cities.ts";

/** Well-known places and some that lie in them: enough to see that Bergen and Norway agree. */
const WITHIN: Readonly<Record<string, string>> = {
  europe: `uk, ireland, france, germany, spain, portugal, italy, netherlands, belgium, switzerland,
    austria, scandinavia, finland, poland, greece, ukraine, czechia, hungary`,
  scandinavia: "norway, sweden, denmark",
  asia: "japan, china, india, korea, thailand, vietnam, indonesia, singapore, philippines, pakistan",
  africa: "nigeria, kenya, egypt, morocco, ghana, south africa",
  uk: "england, scotland, wales, northern ireland",
  england: "london, manchester, birmingham, leeds, liverpool, bristol, oxford, brighton, yorkshire",
  london: "camden, hackney, islington, brixton, greenwich, shoreditch, peckham",
  scotland: "edinburgh, glasgow, aberdeen, dundee",
  wales: "cardiff, swansea",
  ireland: "dublin, cork, galway",
  france: "paris, lyon, marseille, toulouse, bordeaux",
  germany: "berlin, munich, hamburg, cologne, frankfurt, leipzig",
  berlin: "kreuzberg, neukolln, mitte",
  spain: "madrid, barcelona, valencia, seville",
  portugal: "lisbon, porto",
  italy: "rome, milan, naples, turin, florence",
  netherlands: "amsterdam, rotterdam, utrecht",
  belgium: "brussels, antwerp, ghent",
  switzerland: "zurich, geneva, basel, bern",
  austria: "vienna, graz",
  norway: "oslo, bergen, trondheim, stavanger, tromsø",
  sweden: "stockholm, gothenburg, malmo",
  denmark: "copenhagen, aarhus",
  finland: "helsinki",
  poland: "warsaw, krakow",
  greece: "athens",
  ukraine: "kyiv, lviv",
  czechia: "prague",
  hungary: "budapest",
  turkey: "istanbul, ankara",
  japan: "tokyo, osaka, kyoto",
  tokyo: "shibuya, shinjuku",
  china: "beijing, shanghai, shenzhen",
  india: "delhi, mumbai, bangalore, bengaluru, chennai, hyderabad, pune",
  korea: "seoul, busan",
  thailand: "bangkok",
  nigeria: "lagos",
  kenya: "nairobi",
  egypt: "cairo",
  "south africa": "cape town, johannesburg",
  australia: "sydney, melbourne, brisbane, perth, adelaide",
  "new zealand": "auckland, wellington, christchurch",
  brazil: "sao paulo, rio",
  argentina: "buenos aires",
  mexico: "mexico city, guadalajara",
  canada: "ontario, quebec, british columbia, alberta",
  ontario: "toronto, ottawa",
  quebec: "montreal",
  "british columbia": "vancouver",
  alberta: "calgary, edmonton",
  usa: `alabama, alaska, arizona, arkansas, california, colorado, connecticut, delaware, florida,
    georgia, hawaii, idaho, illinois, indiana, iowa, kansas, kentucky, louisiana, maine, maryland,
    massachusetts, michigan, minnesota, mississippi, missouri, montana, nebraska, nevada,
    new hampshire, new jersey, new mexico, new york, north carolina, north dakota, ohio, oklahoma,
    oregon, pennsylvania, rhode island, south carolina, south dakota, tennessee, texas, utah, vermont,
    virginia, washington, west virginia, wisconsin, wyoming`,
  california: "los angeles, san diego, sacramento, bay area",
  "bay area": "san francisco, oakland, san jose, berkeley",
  "new york": "brooklyn, manhattan, queens, bronx, harlem",
  texas: "austin, houston, dallas",
  florida: "miami, orlando, tampa",
  washington: "seattle",
  oregon: "portland",
  illinois: "chicago",
  massachusetts: "boston",
  colorado: "denver, boulder",
  georgia: "atlanta",
  arizona: "phoenix",
  nevada: "las vegas",
  michigan: "detroit",
  tennessee: "nashville",
  pennsylvania: "philadelphia, pittsburgh",
};

export const PLACE_ALIASES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    us: "usa",
    america: "usa",
    states: "usa",
    "united states": "usa",
    britain: "uk",
    "united kingdom": "uk",
    holland: "netherlands",
    "south korea": "korea",
    nyc: "new york",
    "new york city": "new york",
    la: "los angeles",
    sf: "san francisco",
  }),
);

export const LIES_IN: ReadonlyMap<string, string> = new Map(
  [...Object.entries(WITHIN), ...Object.entries(CITIES)].flatMap(([outer, list]) =>
    list.split(",").map((inner) => [inner.trim(), outer] as const),
  ),
);

const CITIES_WITH_DISTRICTS = new Set(["london", "berlin", "tokyo", "new york"]);

/** Countries and states: a town that is not listed here may lie in any of them. */
export const REGIONS: ReadonlySet<string> = new Set(
  [...Object.keys(WITHIN), ...Object.keys(CITIES), ...LIES_IN.keys()].filter(
    (place) =>
      !CITIES_WITH_DISTRICTS.has(place) &&
      (place in WITHIN || place in CITIES || LIES_IN.get(place) === "usa"),
  ),
);

export const isKnownPlace = (name: string): boolean => LIES_IN.has(name) || REGIONS.has(name);
