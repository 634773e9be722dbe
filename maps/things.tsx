<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="things" tilewidth="48" tileheight="48" tilecount="16" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="player">
  <image width="32" height="32" source="sprites/player.png"/>
 </tile>
 <tile id="1" type="chaser">
  <image width="32" height="32" source="sprites/chaser.png"/>
 </tile>
 <tile id="2" type="guard">
  <image width="32" height="32" source="sprites/guard.png"/>
 </tile>
 <tile id="3" type="brute">
  <image width="48" height="48" source="sprites/brute.png"/>
 </tile>
 <tile id="4" type="thief">
  <image width="32" height="32" source="sprites/thief.png"/>
 </tile>
 <tile id="5" type="nest">
  <image width="32" height="32" source="sprites/nest.png"/>
 </tile>
 <tile id="6" type="gem">
  <image width="32" height="32" source="sprites/gem.png"/>
 </tile>
 <tile id="7" type="heart">
  <image width="32" height="32" source="sprites/heart.png"/>
 </tile>
 <tile id="8" type="door">
  <image width="32" height="32" source="sprites/door.png"/>
 </tile>
 <tile id="9" type="closed_door">
  <image width="32" height="32" source="sprites/closed_door.png"/>
 </tile>
 <tile id="10" type="exit">
  <image width="32" height="32" source="sprites/exit.png"/>
 </tile>
 <tile id="11" type="bat">
  <image width="32" height="32" source="sprites/bat.png"/>
 </tile>
 <tile id="12" type="archer">
  <image width="32" height="32" source="sprites/archer.png"/>
 </tile>
 <tile id="13" type="key">
  <image width="32" height="32" source="sprites/key.png"/>
 </tile>
 <tile id="14" type="locked_door">
  <image width="32" height="32" source="sprites/locked_door.png"/>
 </tile>
 <tile id="15" type="stairs">
  <image width="32" height="32" source="sprites/stairs.png"/>
 </tile>
</tileset>
