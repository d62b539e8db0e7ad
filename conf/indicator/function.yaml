# Your own: function(front, reference), both scaled and minimised.
kind: function
function: null # module:function
maximise: false # whether more is better
