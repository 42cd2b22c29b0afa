// Counts the sounds that a game begins, since no judge can hear them.
{
  let begun = 0;
  const count = (original) =>
    function (...args) {
      begun++;
      return original.apply(this, args);
    };

  probe.wrap(AudioScheduledSourceNode.prototype, "start", count);
  probe.wrap(AudioBufferSourceNode.prototype, "start", count);
  probe.wrap(HTMLMediaElement.prototype, "play", count);

  // An engine that mixes its own sound begins one when it fills a buffer after a silent one.
  probe.wrap(AudioContext.prototype, "createScriptProcessor", (original) =>
    function (...args) {
      const node = original.apply(this, args);
      let wasSilent = true;
      // The buffer still holds what the game last put there.
      node.addEventListener("audioprocess", ({ outputBuffer }) => {
        const isSilent = outputBuffer.getChannelData(0).every((sample) => Math.abs(sample) < 1e-3);
        if (wasSilent && !isSilent) begun++;
        wasSilent = isSilent;
      });
      return node;
    });

  probe.sounds = () => begun;
}
