// What the page's scripts are given: BokehJS, and the views' scripts, which assets.py gathers.
declare const Bokeh: any;
declare module "pacbayes/views" {
  export const views: ((app: import("pacbayes/app").App) => void)[];
}
declare var bokehLoaded: Promise<unknown> | undefined;
declare var pacbayesExample: Record<string, string> | undefined;
