<!-- Every type of geom, every way of mapping a texture and every kind of camera. -->
<mujoco>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".4 .6 .9" rgb2="0 0 0" width="32" height="192"/>
    <texture name="flat" type="2d" builtin="checker" rgb1=".9 .9 .9" rgb2=".2 .3 .5" width="64" height="64"/>
    <texture name="cube" type="cube" builtin="flat" rgb1=".9 .6 .2" rgb2=".2 .8 .3" mark="cross" markrgb="0 0 0"
             width="16" height="16"/>
    <material name="floor" texture="flat" texrepeat="1 2" texuniform="true"/>
    <material name="flat" texture="flat" texrepeat="2 1"/>
    <material name="cube" texture="cube"/>
    <material name="uniform" texture="cube" texuniform="true"/>
    <mesh name="wedge" vertex="0 0 0  .6 0 0  0 .5 0  0 0 .7  .3 .3 .3"/>
    <mesh name="mapped" vertex="0 0 0  .8 0 0  0 .7 0  0 0 .3" texcoord="0 0  1 0  0 1  .4 .3"
          face="0 2 1  0 1 3  0 3 2  1 2 3"/>
    <hfield name="hills" nrow="3" ncol="4" size=".5 .4 .4 .1" elevation="0 1 0 3  2 0 4 1  1 3 0 2"/>
  </asset>
  <worldbody>
    <light pos="1 -1 4" dir="-.25 .25 -1"/>
    <camera name="front" pos="0 -3.6 2.6" xyaxes="1 0 0  0 .6 .8"/>
    <camera name="calibrated" pos="3 -2 2" xyaxes=".6 .8 0  -.4 .3 .9" resolution="400 300" sensorsize=".004 .003"
            focal=".004 .004" principal=".0004 -.0002"/>
    <camera name="stretched" pos="3 -2 2" xyaxes=".6 .8 0  -.4 .3 .9" resolution="400 300" sensorsize=".004 .003"
            focal=".004 .0035"/>
    <camera name="parallel" pos="0 -3 3" xyaxes="1 0 0  0 1 1" projection="orthographic" fovy="3"/>
    <camera name="beneath" pos="0 -3 -1" xyaxes="1 0 0  0 -.4 .9"/>
    <geom name="floor" type="plane" size="0 0 1" material="floor"/>
    <geom type="hfield" hfield="hills" pos="-1.2 1 .12" material="flat"/>
    <geom type="box" size=".4 .1 .3" pos="1.2 1 .4" material="uniform"/>
    <geom type="mesh" mesh="mapped" pos="-1.8 -.4 .1" material="flat"/>
    <geom type="box" size=".2 .3 .2" pos="1.6 0 .3" euler="0 0 30" material="floor"/>
    <geom type="box" size="2 2 2" group="3"/>
    <site type="box" size=".1 .1 .1" pos="0 -1 .2" rgba="0 1 1 1"/>
    <site name="hook" pos="-1 -.8 1"/>
    <body name="arm" pos="0 0 .6">
      <joint type="ball"/>
      <geom type="capsule" size=".15 .3" euler="30 50 0" material="cube"/>
      <geom type="cylinder" size=".2 .25" pos=".9 0 0" euler="20 0 0" rgba=".8 .2 .2 1"/>
      <geom type="ellipsoid" size=".3 .15 .2" pos="-.9 0 0" material="flat"/>
      <geom type="mesh" mesh="wedge" pos="0 .8 0" material="flat"/>
      <site name="tip" pos="0 -.3 .3"/>
      <camera name="riding" pos="0 -2 1" xyaxes="1 0 0  0 .5 .9" fovy="70"/>
    </body>
    <body name="ball" pos=".8 -.9 .35">
      <freejoint/>
      <geom type="sphere" size=".3" material="cube"/>
    </body>
    <body mocap="true" pos="-.8 -.9 .3">
      <geom type="box" size=".2 .2 .2" rgba=".2 .3 1 .6"/>
    </body>
  </worldbody>
  <tendon>
    <spatial width=".03" rgba="1 0 1 1">
      <site site="hook"/>
      <site site="tip"/>
    </spatial>
  </tendon>
</mujoco>
