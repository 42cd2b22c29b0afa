// Measures a world that is built of elements with CSS 3D transforms, and so has no camera to read.
{
  const solid = new CSSStyleSheet();
  solid.replaceSync("* { pointer-events: auto !important }");

  const about = (origin, matrix) => {
    const [x, y, z = 0] = origin.split(" ").map(parseFloat);
    return new DOMMatrix().translate(x, y, z).multiply(matrix).translate(-x, -y, -z);
  };

  // From an element's own box to the page, and whether a transform on the way leaves the page's plane.
  const placeOf = (element) => {
    let matrix = new DOMMatrix(), raised = false;
    for (let at = element; at; at = at.offsetParent) {
      const style = getComputedStyle(at), own = new DOMMatrix(style.transform);
      if (at !== element && style.perspective !== "none") matrix = about(style.perspectiveOrigin, new DOMMatrix(`perspective(${style.perspective})`)).multiply(matrix);
      matrix = new DOMMatrix().translate(at.offsetLeft, at.offsetTop).multiply(about(style.transformOrigin, own)).multiply(matrix);
      raised ||= !own.is2D;
    }
    return { matrix, raised };
  };

  const isPainted = (element) => {
    const style = getComputedStyle(element);
    return element.matches("img, canvas") || style.backgroundImage !== "none" || !/^rgba\(.*, 0\)$/.test(style.backgroundColor);
  };

  // How far towards the player the nearest face at a point of the window is, in pixels. Null if there is none.
  probe.faceAt = (x, y) => {
    document.adoptedStyleSheets.push(solid);
    const stack = document.elementsFromPoint(x, y);
    document.adoptedStyleSheets.pop();
    const faces = stack.filter((element) => element instanceof HTMLElement && isPainted(element)).map(placeOf).filter((place) => place.raised);
    // The stack is in the document's order, whatever the depth.
    const depths = faces.map(({ matrix }) => matrix.inverse()).map(({ m13, m23, m33, m43 }) => -(m13 * (x + scrollX) + m23 * (y + scrollY) + m43) / m33);
    const nearest = Math.max(...depths.filter(Number.isFinite));
    return nearest > -Infinity ? nearest : null;
  };
}
