# Your own: function(front, reference), both scaled and minimised.
kind: function
maximise: false
function: null # module:function
