# The texts of the sign. The translations are model-written.
title:
  English: Pepper looks where you look
  French: Pepper suit votre regard
  German: Pepper folgt Ihrem Blick
  Spanish: Pepper sigue su mirada
  Japanese: Pepperはあなたの視線を追いかけます
first:
  English: Look at Pepper
  French: Regardez Pepper
  German: Schauen Sie Pepper an
  Spanish: Mire a Pepper
  Japanese: Pepperを見る
second:
  English: Look at a product
  French: Regardez un produit
  German: Schauen Sie ein Produkt an
  Spanish: Mire un producto
  Japanese: 商品を見る
third:
  English: Pepper tells you about it
  French: Pepper vous le présente
  German: Pepper stellt es Ihnen vor
  Spanish: Pepper se lo presenta
  Japanese: Pepperがご紹介します
camera:
  English: A camera is in use here
  French: Une caméra fonctionne ici
  German: Hier ist eine Kamera im Einsatz
  Spanish: Aquí funciona una cámara
  Japanese: カメラが作動しています
camera_and_microphones:
  English: A camera and microphones are in use here
  French: Une caméra et des micros fonctionnent ici
  German: Hier sind Kamera und Mikrofone im Einsatz
  Spanish: Aquí funcionan una cámara y micrófonos
  Japanese: カメラとマイクが作動しています
purpose:
  English: Pepper's camera works out where you are looking, and whether you nod or shake your head, to present products and to count interest in them.
  French: La caméra de Pepper repère où vous regardez, et si vous faites oui ou non de la tête, pour présenter les produits et mesurer l'intérêt qu'ils suscitent.
  German: Peppers Kamera ermittelt, wohin Sie schauen und ob Sie nicken oder den Kopf schütteln, um Produkte vorzustellen und das Interesse daran zu messen.
  Spanish: La cámara de Pepper detecta hacia dónde mira, y si asiente o niega con la cabeza, para presentar los productos y medir el interés que despiertan.
  Japanese: 商品のご紹介と関心の集計のため、Pepperのカメラは視線の向きと、うなずきや首振りを読み取ります。
listening:
  English: Pepper listens for a few short answers, such as yes or no. It picks them out on the robot itself, and keeps no word that you say.
  French: Pepper écoute quelques réponses courtes, comme oui ou non. Il les reconnaît sur le robot même, et ne conserve aucun de vos mots.
  German: Pepper hört auf wenige kurze Antworten wie Ja oder Nein. Sie werden im Roboter selbst erkannt, und keines Ihrer Worte wird gespeichert.
  Spanish: Pepper escucha unas pocas respuestas breves, como sí o no. Las reconoce en el propio robot, y no guarda ninguna de sus palabras.
  Japanese: Pepperは「はい」「いいえ」などの短い返事を聞き取ります。認識はロボット本体で行い、お話しになった言葉は保存しません。
not_listening:
  English: Pepper does not listen to what you say.
  French: Pepper n'écoute pas ce que vous dites.
  German: Pepper hört nicht zu, was Sie sagen.
  Spanish: Pepper no escucha lo que usted dice.
  Japanese: Pepperはお客様の会話を聞き取りません。
pictures:
  English: No picture or sound is recorded, and nobody is recognised. Our staff can see the live picture.
  French: Aucune image ni aucun son n'est enregistré, et personne n'est reconnu. Notre équipe peut voir l'image en direct.
  German: Bild und Ton werden nicht aufgezeichnet, und niemand wird identifiziert. Unser Personal kann das Livebild sehen.
  Spanish: No se graba imagen ni sonido, y no se reconoce a nadie. Nuestro personal puede ver la imagen en directo.
  Japanese: 映像や音声は記録せず、個人の識別も行いません。スタッフはライブ映像を見ることができます。
kept:
  English: The time of each visit, and the products looked at, presented or touched on the tablet, are kept for {days} days, with no name.
  French: L'heure de chaque visite et les produits regardés, présentés ou touchés sur la tablette sont conservés {days} jours, sans aucun nom.
  German: Die Uhrzeit jedes Besuchs und die betrachteten, vorgestellten oder angetippten Produkte werden ohne Namen {days} Tage gespeichert.
  Spanish: La hora de cada visita y los productos mirados, presentados o tocados en la tableta se conservan {days} días, sin ningún nombre.
  Japanese: 来店時刻と、ご覧になった商品、ご紹介した商品、タブレットで触れた商品を、お名前なしで{days}日間保存します。
kept_until_deleted:
  English: The time of each visit, and the products looked at, presented or touched on the tablet, are kept with no name until we delete them.
  French: L'heure de chaque visite et les produits regardés, présentés ou touchés sur la tablette sont conservés sans aucun nom, jusqu'à ce que nous les supprimions.
  German: Die Uhrzeit jedes Besuchs und die betrachteten, vorgestellten oder angetippten Produkte werden ohne Namen gespeichert, bis wir sie löschen.
  Spanish: La hora de cada visita y los productos mirados, presentados o tocados en la tableta se conservan sin ningún nombre hasta que los borremos.
  Japanese: 来店時刻と、ご覧になった商品、ご紹介した商品、タブレットで触れた商品を、当店が削除するまでお名前なしで保存します。
rights:
  English: To object, to ask about your rights or to learn more, speak to our staff.
  French: Pour vous y opposer, exercer vos droits ou en savoir plus, adressez-vous à notre équipe.
  German: Für einen Widerspruch, Fragen zu Ihren Rechten oder weitere Auskünfte wenden Sie sich an unser Personal.
  Spanish: Para oponerse, ejercer sus derechos o saber más, diríjase a nuestro personal.
  Japanese: ご利用を望まない場合や、お客様の権利、詳細についてのお問い合わせは、スタッフまでお申し付けください。
responsible:
  English: 'Responsible: {who}'
  French: 'Responsable du traitement : {who}'
  German: 'Verantwortlich: {who}'
  Spanish: 'Responsable: {who}'
  Japanese: 管理者：{who}
