// Reads every passage of text in sight, whole, for the expectations of a scenario. It calls none of the game's code.
{
  const SAME_WORD = 2; // Pixels between two pieces of markup that make one word or number.
  const shown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const middle = (box) => [box.x + box.width / 2, box.y + box.height / 2];
  const inWindow = (box) => box.width > 0 && box.right > 0 && box.bottom > 0 && box.left < innerWidth && box.top < innerHeight;
  const parentOf = (node) => node.parentElement ?? node.getRootNode().host;
  const holds = (outer, node) => Boolean(node) && (node === outer || holds(outer, parentOf(node)));

  // The nearest element, from this one up, whose `display` is not of a kind.
  const nearest = (element, kind) => kind.test(getComputedStyle(element).display) && parentOf(element) ? nearest(parentOf(element), kind) : element;

  // Whether something solid lies over this point of the element. One that takes no clicks is never found under a point.
  const covered = (element, x, y) => {
    if (getComputedStyle(element).pointerEvents === "none") return false;
    for (const above of document.elementsFromPoint(x, y)) {
      if (holds(element, above) || holds(above, element)) return false;
      const style = getComputedStyle(above), alpha = Number(style.backgroundColor.match(/^rgba\(.*,(.*)\)$/)?.[1] ?? 1);
      if (shown(above) && style.opacity > 0.9 && (alpha > 0.9 || style.backgroundImage.startsWith("url"))) return true;
    }
    return false;
  };

  const nodesUnder = function* (root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      if (node.nodeType === Node.TEXT_NODE ? node.data.trim() : node.matches("input, textarea, select")) yield node;
      if (node.shadowRoot) yield* nodesUnder(node.shadowRoot);
    }
  };

  const writtenIn = (field) => {
    if (field.localName === "select") return field.selectedOptions[0]?.label;
    return /^(text|textarea|number|search|button|submit|reset)$/.test(field.type) ? field.value || field.placeholder : "";
  };

  // A piece is a text node or a field, with a box for each of its lines.
  const pieceOf = (node) => {
    const isText = node.nodeType === Node.TEXT_NODE, element = isText ? nearest(parentOf(node), /^contents/) : node;
    const text = isText ? node.data : writtenIn(node), range = document.createRange();
    if (!text || !shown(element)) return null;
    range.selectNode(node);
    const boxes = [...(isText ? range : node).getClientRects()].filter(inWindow);
    if (boxes.every((box) => covered(element, ...middle(box)))) return null;
    return { text, boxes, block: isText && node.parentElement?.localName !== "text" ? nearest(element, /^(inline|contents)/) : element };
  };

  // What stands between two pieces of one block, as a player sees it.
  const between = (before, after) => {
    if (after.top >= before.bottom - before.height / 2) return "\n";
    return Math.abs(after.left - before.right) > SAME_WORD ? " " : "";
  };

  const itemOf = ({ text, boxes }) => {
    const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
    const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
    return { kind: "text", name: "", text: text.trim(), x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
  };

  const inMarkup = () => {
    const passages = [];
    for (const piece of [...nodesUnder(document)].map(pieceOf).filter(Boolean)) {
      const last = passages.at(-1);
      if (last?.block !== piece.block) passages.push(piece);
      else {
        last.text += between(last.boxes.at(-1), piece.boxes[0]) + piece.text;
        last.boxes.push(...piece.boxes);
      }
    }
    return passages.map(itemOf);
  };

  const onCanvases = () =>
    [...document.querySelectorAll("canvas")].flatMap((canvas) =>
      probe.textsOn(canvas)
        .filter(({ text, x, y, width, height }) => text.trim() && inWindow(new DOMRect(x - width / 2, y - height / 2, width, height)) && !covered(canvas, x, y))
        .map((found) => ({ kind: "painted", name: "", ...found }))
    );

  probe.wordsInMarkup = inMarkup;
  probe.words = () => [...inMarkup(), ...onCanvases()];
}
