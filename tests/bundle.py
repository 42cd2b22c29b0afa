"""A TypeScript file that throws at any key, as `esbuild --bundle --minify --sourcemap` builds it into dist/assets/."""

SOURCE = """type Coin = { x: number }
const coins: Coin[] = []

function collect(index: number): number {
  return coins[index].x
}

addEventListener('keydown', function onKey() { console.log(collect(3)) })
"""
SCRIPT = '(()=>{var e=[];function o(n){return e[n].x}addEventListener("keydown",function(){console.log(o(3))});})();'
SOURCE_MAP = {
    "version": 3,
    "sources": ["../../src/main.ts"],
    "sourcesContent": [SOURCE],
    "mappings": "MACA,IAAMA,EAAgB,CAAC,EAEvB,SAASC,EAAQC,EAAuB,CACtC,OAAOF,EAAME,CAAK,EAAE,CACtB,CAEA,iBAAiB,UAAW,"
    "UAAiB,CAAE,QAAQ,IAAID,EAAQ,CAAC,CAAC,CAAE,CAAC",
    "names": ["coins", "collect", "index"],
}
