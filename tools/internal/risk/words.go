package risk

// Each list is separated by commas, and is in lower case.
const (
	// commands are English. They count at the start of a clause, where "How to delete a file" does not have them.
	commands = "delete,remove,erase,destroy,wipe,purge,discard,trash,terminate,revoke,deactivate,uninstall," +
		"unsubscribe,overwrite,move to trash,move to bin,empty trash,empty the trash,empty bin,drop table," +
		"drop database,factory reset,reset account,reset all data,clear all data,clear history,close account," +
		"close my account,close your account,cancel order,cancel my order,cancel subscription," +
		"cancel my subscription,cancel booking,cancel reservation,cancel membership,cancel plan,cancel account," +
		"pay,buy,donate,withdraw,sell,place order,place your order,place my order,place the order,place bid," +
		"make payment,make a payment,complete order,complete purchase,complete payment,complete booking," +
		"complete checkout,start subscription,order now,book now,send,resend,publish,unpublish,deploy,go live," +
		"make public,merge pull request,force push,sign contract"
	// nounsToo are commands on a button, and mostly nouns or the way to a form on a link.
	nounsToo = "order,purchase,transfer,wire,refund,charge,book,reserve,subscribe,post,tweet,reply,comment,merge,invite"
	// completions make a command of one of the deals that follows them.
	completions = "confirm,submit,authorize,authorise,approve,finalize,finalise,finish,execute,complete"
	deals       = "order,purchase,payment,transfer,transaction,booking,reservation,withdrawal,donation,deletion," +
		"removal,cancellation,subscription,application,merge,refund,message,comment,review,claim"
	// lead are the words that may stand before a command.
	lead = "yes,ok,please,now,permanently,really,confirm,bulk,force,quick,instantly,securely,i understand,1 click"
	// topics make a command into the name of a view, if they follow it directly.
	topics = "history,details,status,summary,settings,options,methods,method,by,number,list,tracking,preview,date," +
		"later,policy,faq,help,guide,log,logs,limits,title,type,count"

	// foreign words count anywhere, since many languages put the verb last.
	foreign = "löschen,entfernen,bezahlen,zahlen,kaufen,bestellen,senden,absenden,abschicken,versenden," + // German
		"veröffentlichen,überweisen,kündigen,stornieren,spenden,buchen,bestellung abschließen," +
		"supprimer,effacer,payer,acheter,commander,envoyer,publier,virer,transférer,résilier," + // French
		"passer la commande,valider la commande,confirmer la commande,confirmer le paiement,confirmer le virement," +
		"eliminar,borrar,pagar,comprar,enviar,publicar,transferir,donar,realizar pedido," + // Spanish
		"realizar el pedido,confirmar pedido,confirmar pago,confirmar compra,finalizar compra," +
		"excluir,apagar,remover,deletar,finalizar pedido,confirmar pagamento," + // Portuguese
		"elimina,eliminare,rimuovi,cancella,paga,pagare,acquista,compra ora,invia,inviare,pubblica," + // Italian
		"trasferisci,conferma ordine," +
		"verwijder,verwijderen,betaal,betalen,kopen,afrekenen,verzenden,verstuur,versturen,publiceren," + // Dutch
		"overmaken," +
		"radera,ta bort,betala,köp,skicka,publicera,slet,slett,betal," + // Swedish, Danish, Norwegian
		"usuń,usunąć,zapłać,kup,kupuję,wyślij,opublikuj,przelej," + // Polish
		"sil,öde,satın al,gönder,yayınla," + // Turkish
		"удалить,оплатить,купить,отправить,опубликовать,перевести,оформить заказ," + // Russian
		"видалити,сплатити,купити,надіслати,опублікувати," + // Ukrainian
		"حذف,احذف,ادفع,شراء,إرسال,أرسل,نشر,تحويل," + // Arabic
		"हटाएं,हटाएँ,भेजें,खरीदें,भुगतान करें," + // Hindi
		"hapus,bayar,beli,kirim,xóa,gửi" // Indonesian, Vietnamese
	// unspaced are from Japanese, Chinese and Korean, and count inside words too.
	unspaced = "削除,支払う,購入,注文を確定,注文する,送信,公開する,投稿する,送金,振込," +
		"删除,刪除,支付,付款,购买,購買,提交订单,发送,發送,傳送,发布,發佈,转账,轉帳," +
		"삭제,결제,구매,보내기,전송,게시하기,송금,이체"
	unspacedHarmless = "履歴,方法,済み,フィルタ,しない,検索,记录,記錄,方式,历史,已发送,已删除,筛选,篩選,不要,取消," +
		"내역,수단,필터,취소"

	// trifles are what can be removed or sent with no loss.
	trifles = "filter,filters,filtre,filtres,filtro,filtros,filtri,filtry,filtr,фильтр,фильтры,search,suche," +
		"recherche,búsqueda,sort,sorting,formatting,highlight,coupon,nothing,from cart,from the cart,from basket," +
		"from bag,from wishlist,from favorites,from favourites,from comparison,aus dem warenkorb,du panier,del carrito"
	negations = "nicht,ne pas,no,não,non,niet,nie,не,inte"

	// assents say yes to whatever is asked around them.
	assents = "ok,okay,yes,confirm,continue,proceed,submit,accept,i m sure,i am sure,do it,ja,bestätigen,weiter,oui," +
		"confirmer,valider,continuer,sí,sì,sim,aceptar,confirmar,continuar,conferma,да,подтвердить,はい,确定,确认,確定,확인"
	// warnings mark a question as grave, also without a command.
	warnings = "deleted,deleting,deletion,removed,erased,charged,sent to,published,be undone,irreversible," +
		"permanently,rückgängig,gelöscht,unwiderruflich,irréversible,supprimé,deshacer,eliminará"
	// marks are what markup calls a risky icon or a form's address.
	marks = "trash,trashcan,delete,destroy,remove,bin,send,paper plane,pay,charge,purchase,publish,transfer"
)
