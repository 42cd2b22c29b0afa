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
  probe.sounds = () => begun;
}
