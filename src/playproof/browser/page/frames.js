// Steps the game. Software drawing costs far more than a game's own work, so a frame is drawn only when it is to be seen.
{
  const REAL_MS_PER_CALL = 1500; // The play-tester hears from us this often, and so can tell slow from stuck.
  const WARM_FRAMES = 1; // What is drawn once, such as icons and baked textures, must really be drawn.
  const EXTRA_FRAMES = 5; // A game may draw only every few frames.
  const LIGHT = 200, MOST_LIGHT_DRAWS = 150; // Some games draw each block alone; a few hundred show the camera.
  const history = new WeakMap();
  let frame = null;
  let frameNumber = 0;
  let reported = 0;
  let mainPass = null;
  let camera = null;
  let meshes = null; // In a world of large meshes, no block comes or goes without a change in this.
  let stale = false;
  let lastDrew = 0;
  let drawsOnDemand = false;

  // Whether drawing to this target can be left out of the frame in hand.
  const skippable = (key, canvas) => {
    const apart = canvas?.isConnected === false; // It is copied to the screen, or it makes icons.
    if (!frame || (apart && canvas.width < 400)) return false;
    const past = history.get(key) ?? { frames: 0, last: -1 };
    if (past.last < frameNumber - EXTRA_FRAMES && !probe.drawsSeldom) past.frames = 0; // It is drawn only now and then.
    if (apart && past.last < frameNumber - 1) past.frames = -3;
    if (past.last !== frameNumber) history.set(key, Object.assign(past, { frames: past.frames + 1, last: frameNumber }));
    frame.drew = true;
    const skip = !frame.show && past.frames > WARM_FRAMES && !drawsOnDemand;
    frame.skipped ||= skip;
    return skip;
  };

  const passOf = (state) => {
    const key = state.target ?? state;
    if (!frame.open.has(key)) {
      frame.open.set(key, { state, index: frame.passes.length, draws: [], light: 0, vertices: 0 });
      frame.passes.push(frame.open.get(key));
    }
    return frame.open.get(key);
  };

  probe.onClear = (state, depth) => {
    if (depth) frame?.open.delete(state.target ?? state);
    return !skippable(state.target ?? state, state.canvas);
  };

  probe.frame = () => frame;

  probe.onDraw = (state, vertices, solid, matricesOf, draw) => {
    const skip = skippable(state.target ?? state, state.canvas);
    probe.count("draw");
    if (frame) {
      frame.unseen = skip;
      frame.draws++;
    }
    const paint = () => {
      probe.count("paintedDraw");
      probe.count("paintedVertex", vertices);
      draw();
    };
    const crowded = skip && vertices <= LIGHT && frame.open.get(state.target ?? state)?.light >= MOST_LIGHT_DRAWS;
    if (crowded && !frame.depth && !frame.geometry) return void (passOf(state).vertices += vertices);
    let matrices = matricesOf(state);
    const tested = frame && state.depthTest;
    const silent = tested && solid && state.program && !state.capturesItself && probe.shaders.areSilent(matrices);
    const answered = silent && probe.shaders.ask(state.gl, state.program, state.depthWrite && vertices > LIGHT);
    const inWorld = tested && (answered || matrices.some((matrix) => matrix.perspective));
    matrices = answered || matrices;
    if (inWorld && solid && vertices) {
      const pass = passOf(state);
      // A sky writes no depth, and should not outvote a small world.
      const weight = state.depthWrite ? vertices : 1;
      pass.vertices += weight;
      if (vertices > LIGHT || pass.light++ < MOST_LIGHT_DRAWS || frame.geometry) {
        const buffers = frame.geometry && state.depthWrite && state.attributes.filter(Boolean);
        pass.draws.push({ matrices, weight, object: state.attributes.find(Boolean) ?? state.program, buffers });
      }
      if (frame.depth && state.depthWrite && probe.isMainPass(state, pass.index)) {
        if (!frame.outOfSight) probe.depth.draw(state.gl, state.target, paint);
        frame.sounded = true;
      }
    }
    if (!skip && !(inWorld && frame.withoutWorld) && !(frame?.show && frame.outOfSight)) paint();
  };

  probe.skippable = skippable;
  probe.isMainPass = (state, index) => state === mainPass?.state && index === mainPass.index;
  probe.onPass = (pass) => {
    if (frame?.show || frame?.depth) probe.count("paintedVertex", pass.vertices);
    frame?.passes.push(pass);
  };

  // Reflections are drawn before the view, and hands and icons after it but with far less in them.
  const chooseMainPass = (passes) => {
    const shown = passes.filter(({ state }) => state.canvas.isConnected !== false);
    const candidates = shown.length ? shown : passes;
    const most = Math.max(...candidates.map((pass) => pass.vertices));
    return candidates.findLast((pass) => pass.vertices >= most / 2);
  };

  const runFrame = async (wanted) => {
    await probe.settle();
    await probe.deliverMessages();
    frameNumber++;
    const current = frame = { ...wanted, open: new Map(), passes: [], draws: 0 };
    probe.count("frame");
    if (wanted.depth) probe.count("depthMap");
    if (wanted.show) {
      probe.count("picture");
      probe.count("paintedElement", document.getElementsByTagName("*").length);
    }
    if (wanted.depth && mainPass?.state.gl) probe.depth.clear(mainPass.state.gl);
    const { worked, spun } = await probe.tick();
    frame = null;
    probe.shaders.answer();
    const pass = chooseMainPass(current.passes);
    current.sounded &&= pass?.index === mainPass.index;
    mainPass = pass ?? mainPass;
    if (current.drew) {
      stale = Boolean(current.skipped);
      lastDrew = frameNumber;
      const inChunks = pass?.state.gl && pass.vertices > LIGHT * current.draws;
      meshes = inChunks ? `${probe.counts.uploadedByte} ${current.draws} ${pass.vertices}` : null;
      camera = pass ? probe.followCamera(pass.draws) : null;
    }
    return { ...current, pass, worked, spun };
  };

  const poseNow = () => camera && [...camera.eye, ...camera.right, ...camera.up, ...camera.forward, camera.halfWidth, camera.halfHeight];

  Object.assign(probe, { runFrame, pose: poseNow });

  const report = (frames) => {
    if (probe.fault) throw probe.fault;
    probe.advanceAnimations();
    const work = probe.work - reported;
    reported = probe.work;
    return {
      frames,
      work,
      meshes,
      locked: Boolean(document.pointerLockElement),
      activity: probe.activity,
      contextMenus: probe.contextMenus,
      webgpu: Boolean(probe.webgpu),
      contextLost: Boolean(probe.contextLost),
      owesPaint: probe.owesPaint(),
    };
  };

  // Runs at least one frame, and no more once `mostWork` has been done.
  probe.step = async (count, mostWork) => {
    const frames = [], began = probe.realNow();
    do {
      const { worked, spun } = await runFrame({});
      frames.push([poseNow(), worked, spun]);
    } while (frames.length < count && probe.work - reported < (mostWork ?? Infinity) && probe.realNow() - began < REAL_MS_PER_CALL);
    return report(frames);
  };

  // Steps to a frame that gives what is wanted: `show` (perhaps `withoutWorld`), `depth` (perhaps only `within` a distance) or
  // `geometry`. With `once` it runs one frame, whatever that gives.
  probe.observe = async (wanted) => {
    const frames = [];
    let last;
    do {
      last = await runFrame(wanted);
      frames.push([poseNow(), last.worked, last.spun]);
    } while (!wanted.once && frames.length < EXTRA_FRAMES && (last.drew ? wanted.depth && last.pass && !last.sounded : stale || camera));
    // The game has stopped drawing, so many frames after one that was skipped. A world costs too much to play again.
    const undrawn = wanted.show && stale && !drawsOnDemand && !mainPass ? frameNumber - lastDrew : 0;
    drawsOnDemand ||= Boolean(wanted.show) && stale;
    const seen = last.pass && camera, { gl, readDepth = (view) => probe.depth.read(gl, view) } = last.pass?.state ?? {};
    return {
      ...report(frames),
      undrawn,
      depth: seen && last.sounded ? await readDepth(camera) : null,
      geometry: seen && wanted.geometry ? last.pass.draws.filter((draw) => draw.buffers).map((draw) => probe.geometry.describe(draw, camera)) : [],
    };
  };

  probe.drawOnDemand = () => void (drawsOnDemand = true);
  probe.payInFull = (on) => void (probe.atFullCost = on);

  // The real time, in milliseconds, of a fixed piece of work.
  probe.calibrate = () => {
    const cells = new Float64Array(4096), began = probe.realNow();
    for (let i = 0; i < 6e6; i++) cells[i & 4095] = Math.sqrt(cells[(i * 7) & 4095] + i);
    return probe.realNow() - began;
  };

  probe.ownSuite = () => {
    const { pass, fail, total, world_hash, failures } = globalThis.__suiteResult ?? {};
    const first = failures?.[0];
    const failure = first?.id ? [first.id, first.reason].filter(Boolean).join(": ") : first;
    return globalThis.__suiteResult ? { pass, fail, total, world_hash, failure } : null;
  };
}
