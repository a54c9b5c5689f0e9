// Where each node's card and each arrow goes. dagre decides.

export const CARD = {width: 216, height: 76};

/** Beyond these, a drawing takes too long and says too little. */
const MOST_NODES = 150;
const MOST_EDGES = 400;
const COLUMNS = 4;
const GAP = 16;

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {boolean} isGrid whether it has only cards, for a topology that is too large
 * @property {Map<string, Box>} cards
 * @property {{id: string, box: Box}[]} frames around each node that contains others, outermost first
 * @property {{source: string, target: string, type: string, points: {x: number, y: number}[]}[]} arrows
 */

/** @param {Box} centred */
function fromCorner({x, y, width, height}) {
  return {x: x - width / 2, y: y - height / 2, width, height};
}

/**
 * @param {TopologyNode[]} nodes
 * @returns {Layout}
 */
function grid(nodes) {
  const [across, down] = [CARD.width + GAP, CARD.height + GAP];
  return {
    width: COLUMNS * across + GAP,
    height: Math.ceil(nodes.length / COLUMNS) * down + GAP,
    isGrid: true,
    cards: new Map(nodes.map(({id}, index) => [id, {x: GAP + (index % COLUMNS) * across, y: GAP + Math.floor(index / COLUMNS) * down, ...CARD}])),
    frames: [],
    arrows: [],
  };
}

/**
 * What a node needs stands above it, so the drawing reads in the order of an install.
 * @param {TopologyNode[]} nodes
 * @returns {Layout}
 */
function layered(nodes) {
  const graph = new dagre.graphlib.Graph({compound: true});
  graph.setGraph({nodesep: 28, ranksep: 40, marginx: GAP, marginy: GAP});
  // dagre keeps its keys in plain objects, so it is given none of the user's.
  const index = new Map(nodes.map(({id}, number) => [id, number]));
  const card = (/** @type {string} */ id) => `card ${index.get(id)}`;
  const frame = (/** @type {string} */ id) => `frame ${index.get(id)}`;
  const containers = new Set(nodes.flatMap(({container}) => container ?? []));
  nodes.forEach(({id}) => graph.setNode(card(id), {...CARD}));
  containers.forEach((id) => graph.setNode(frame(id), {}).setParent(card(id), frame(id)));
  for (const {id, container, relationships} of nodes) {
    if (container !== null) {
      graph.setParent(containers.has(id) ? frame(id) : card(id), frame(container));
      graph.setEdge(card(container), card(id), {weight: 4});
    }
    relationships.forEach(({target}) => graph.setEdge(card(target), card(id), {}));
  }
  dagre.layout(graph);
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    isGrid: false,
    cards: new Map(nodes.map(({id}) => [id, fromCorner(graph.node(card(id)))])),
    frames: [...containers].map((id) => ({id, box: fromCorner(graph.node(frame(id)))})).sort((a, b) => b.box.height - a.box.height),
    arrows: nodes.flatMap(({id, relationships}) =>
      relationships.map(({target, type}) => ({source: id, target, type, points: graph.edge(card(target), card(id)).points}))),
  };
}

let last = {shape: '', layout: grid([])};

/**
 * States change all the time, and the shape hardly ever, so the last layout is kept.
 * @param {TopologyNode[]} nodes
 */
export function layOut(nodes) {
  const shape = JSON.stringify(nodes.map(({id, container, relationships}) => [id, container, relationships]));
  if (shape !== last.shape) {
    const isLarge = nodes.length > MOST_NODES || nodes.flatMap((node) => node.relationships).length > MOST_EDGES;
    last = {shape, layout: isLarge ? grid(nodes) : layered(nodes)};
  }
  return last.layout;
}
